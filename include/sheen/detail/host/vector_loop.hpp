// Spells out the steps of generator/simd/program.hpp as the body of a loop, which the host compiler then vectorises.
// It would not do so with the stages themselves, whose loops over fields and whose branches are in its way.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <sheen/detail/compile/compiled_kernel.hpp>
#include <sheen/detail/host/host_code.hpp>
#include <sheen/detail/host/vector_targets.hpp>
#include <sheen/detail/runtime/vector_kernel.hpp>

namespace sheen::detail {
namespace vectors {

using generator::simd::code;

template <int Size> using natural = std::conditional_t<Size == 8, std::uint64_t, std::uint32_t>;
template <int Size> using integer = std::conditional_t<Size == 8, std::int64_t, std::int32_t>;
template <int Size> using real = std::conditional_t<Size == 8, double, float>;

/// What the steps read for one element.
struct surroundings {
  const std::byte* const* inputs;
  const std::uint32_t* block;
  std::ptrdiff_t offset;
};

template <code What, int Size, class T> [[gnu::always_inline]] inline natural<Size> of_integers(T a, T b) {
  using enum code;
  using signed_type = std::make_signed_t<T>;
  constexpr T shift_mask = (8 * sizeof(T)) - 1;
  switch (What) {
    case add: return a + b;
    case subtract: return a - b;
    case multiply: return a * b;
    case unsigned_divide: return a / b;
    case signed_divide: return signed_type(a) / signed_type(b);
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case shift_left: return a << (b & shift_mask);
    case unsigned_shift_right: return a >> (b & shift_mask);
    case signed_shift_right: return signed_type(a) >> (b & shift_mask);
    case equal: return -int(a == b);
    case unsigned_less: return -int(a < b);
    case signed_less: return -int(signed_type(a) < signed_type(b));
    case signed_resize: return signed_type(a);
    case unsigned_to_float: return __builtin_bit_cast(natural<Size>, real<Size>(a));
    case signed_to_float: return __builtin_bit_cast(natural<Size>, real<Size>(signed_type(a)));
    default: return a;
  }
}

template <code What, class T> [[gnu::always_inline]] inline T of_floats(T a, T b) {
  using enum code;
  constexpr bool is_single = sizeof(T) == 4;
  switch (What) {
    case float_add: return a + b;
    case float_subtract: return a - b;
    case float_multiply: return a * b;
    case float_divide: return a / b;
    case float_negate: return -a;
    case float_absolute: return is_single ? T(__builtin_fabsf(float(a))) : T(__builtin_fabs(a));
    case float_root: return is_single ? T(__builtin_sqrtf(float(a))) : T(__builtin_sqrt(a));
    case float_floor: return is_single ? T(__builtin_floorf(float(a))) : T(__builtin_floor(a));
    case float_truncate: return is_single ? T(__builtin_truncf(float(a))) : T(__builtin_trunc(a));
    case float_ceiling: return is_single ? T(__builtin_ceilf(float(a))) : T(__builtin_ceil(a));
    default: return a;
  }
}

/// An element that does not take a step's branch may give it any operands. It then has any result, but does not trap.
template <code What, int Size, int OperandSize>
[[gnu::always_inline]] inline std::uint64_t perform(std::uint64_t a, std::uint64_t b, std::uint64_t c,
                                                    std::uint64_t bits, const surroundings& around) {
  using enum code;
  using result = natural<Size>;
  using operand = natural<OperandSize>;
  if constexpr (What == constant) {
    return bits;
  } else if constexpr (What == argument) {
    return around.block[bits];
  } else if constexpr (What == input) {
    return reinterpret_cast<const result*>(around.inputs[bits])[around.offset];
  } else if constexpr (What == select) {
    const auto mask = result(std::int32_t(a));
    return (result(b) & mask) | (result(c) & ~mask);
  } else if constexpr (What == join) {
    return a | (b << 32);
  } else if constexpr (What < float_add) {
    return of_integers<What, Size>(operand(a), operand(b));
  } else {
    const auto x = __builtin_bit_cast(real<OperandSize>, operand(a));
    const auto y = __builtin_bit_cast(real<OperandSize>, operand(b));
    if constexpr (What == float_equal || What == float_less || What == float_less_equal)
      return result(-int(What == float_equal ? x == y : What == float_less ? x < y : x <= y));
    else if constexpr (What == float_to_unsigned)
      return result(x);
    else if constexpr (What == float_to_signed)
      return result(integer<Size>(x));
    else
      return __builtin_bit_cast(result, real<Size>(of_floats<What>(x, y)));
  }
}

template <class T, int Count> struct fixed_list {
  T at[Count + 1];  ///< An array cannot be empty.
};

template <int Count, class T> consteval fixed_list<T, Count> first_of(const T* items) {
  fixed_list<T, Count> copy{};
  for (int i = 0; i < Count; ++i) copy.at[i] = items[i];
  return copy;
}

template <int Count> consteval fixed_list<vector_input, Count> inputs_of(const generator::simd::program& straight) {
  fixed_list<vector_input, Count> made{};
  for (int i = 0; i < Count; ++i) {
    const generator::simd::input& each = straight.inputs.items[i];
    made.at[i] = {each.parameter - 1, each.offset, each.size, {each.distance[0], each.distance[1], each.distance[2]}};
  }
  return made;
}

template <class Plan> struct spelled_out {
  static constexpr const auto& made = outcome_of<Plan>;
  static constexpr int step_count = made.kernel.vectors.steps.size, input_count = made.kernel.vectors.inputs.size,
                       output_count = made.kernel.vectors.outputs.size;
  static constexpr auto steps = first_of<step_count>(made.kernel.vectors.steps.items);
  static constexpr auto inputs = inputs_of<input_count>(made.kernel.vectors);
  static constexpr auto outputs = first_of<output_count>(made.kernel.vectors.outputs.items);

  /// The axis of three whose coordinate a step reads, or -1.
  static consteval int axis_of(int number) {
    const generator::simd::step& it = steps.at[number];
    return it.what == code::input && inputs.at[it.bits].argument < 0
               ? inputs.at[it.bits].offset + 3 - host_code<Plan>::rank
               : -1;
  }

  template <int... Steps, int... Inputs, int... Outputs>
  [[gnu::always_inline]] static void compute(const vector_row& row, std::integer_sequence<int, Steps...> /*steps*/,
                                             std::integer_sequence<int, Inputs...> /*inputs*/,
                                             std::integer_sequence<int, Outputs...> /*outputs*/) {
    using scalar = natural<outputs.at[0].size>;
    // Copies, which no store to the output can change.
    const std::byte* const from[] = {row.inputs[Inputs]..., nullptr};
    scalar* const to[] = {reinterpret_cast<scalar*>(row.output + (outputs.at[Outputs].offset * row.plane_length))...};
    std::uint32_t block[kernel_abi::push_constant_limit / 4];
    __builtin_memcpy(block, row.block, sizeof block);
    const host_position first = row.first;
    const int count = row.count & -lane_count;
#pragma GCC ivdep
    for (int x = 0; x < count; ++x) {
      const surroundings around{from, block, x};
      const std::uint32_t at[] = {0, std::uint32_t(first.z), std::uint32_t(first.y), std::uint32_t(x)};
      std::uint64_t held[step_count];
      ((held[Steps] = axis_of(Steps) >= 0
                          ? at[axis_of(Steps) + 1]
                          : perform<steps.at[Steps].what, steps.at[Steps].size, steps.at[Steps].operand_size>(
                                Steps > 0 ? held[steps.at[Steps].a] : 0, Steps > 0 ? held[steps.at[Steps].b] : 0,
                                Steps > 0 ? held[steps.at[Steps].c] : 0, steps.at[Steps].bits, around)),
       ...);
      ((to[Outputs][x] = scalar(held[outputs.at[Outputs].step])), ...);
    }
  }

  [[gnu::always_inline]] static void compute(const vector_row& row) {
    compute(row, std::make_integer_sequence<int, step_count>(), std::make_integer_sequence<int, input_count>(),
            std::make_integer_sequence<int, output_count>());
  }

#ifdef SHEEN_CHOOSES_VECTORS
  [[SHEEN_HOT_LOOP, SHEEN_AVX512]] static void widest_loop(const vector_row& row) { compute(row); }
  [[SHEEN_HOT_LOOP, SHEEN_AVX2]] static void wide_loop(const vector_row& row) { compute(row); }
#else
  [[SHEEN_HOT_LOOP]] static void loop(const vector_row& row) { compute(row); }
#endif
};

}  // namespace vectors

/// Like `describe`, an ordinary function. Unoptimised, the stages themselves are quicker, and a debugger can follow
/// them.
template <class Plan> const vector_kernel* vector_kernel_of() {
#ifdef __OPTIMIZE__
  using form = vectors::spelled_out<Plan>;
  if constexpr (host_code<Plan>::rank > 1 && form::output_count > 0) {
    constexpr std::span<const vector_input> inputs(form::inputs.at, form::input_count);
    constexpr std::size_t unit = form::outputs.at[0].size;
#ifdef SHEEN_CHOOSES_VECTORS
    static constexpr vector_kernel widest{&form::widest_loop, inputs, unit}, wide{&form::wide_loop, inputs, unit};
    return vector_bits() == 512 ? &widest : vector_bits() == 256 ? &wide : nullptr;
#else
    static constexpr vector_kernel only{&form::loop, inputs, unit};
    return &only;
#endif
  }
#endif
  return nullptr;
}

}  // namespace sheen::detail
