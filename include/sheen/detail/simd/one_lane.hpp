// What a vector program's instructions do to one lane.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sheen/abi/vector_program.hpp>
#include <sheen/generator/support/operations.hpp>

namespace sheen::detail::simd {

using vector_abi::form;
using vector_abi::opcode;

template <int Which, class... Types> using one_of = Types...[Which];
template <int Form> using type_of =
    one_of<Form & 7, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, float, double>;
template <class T> using natural = type_of<vector_abi::integer_form(sizeof(T))>;
template <class T> using integer =
    one_of<vector_abi::integer_form(sizeof(T)), std::int8_t, std::int16_t, std::int32_t, std::int64_t>;
template <class T> inline constexpr bool is_real = std::is_floating_point_v<T>;

/// At any alignment, in memory of any type.
template <class T> struct [[gnu::may_alias, gnu::packed]] loose {
  T value;
};

constexpr bool is_comparison(opcode code) { return code >= opcode::equal && code <= opcode::signed_less_equal; }

template <opcode Code, class T> [[gnu::always_inline]] inline T of_real(T a, T b, T c) {
  using enum opcode;
  constexpr bool is_single = sizeof(T) == 4;
  if constexpr (Code == negate)
    return -a;
  else if constexpr (Code == absolute)
    return is_single ? T(__builtin_fabsf(float(a))) : T(__builtin_fabs(a));
  else if constexpr (Code == root)
    return is_single ? T(__builtin_sqrtf(float(a))) : T(__builtin_sqrt(a));
  else if constexpr (Code == floor)
    return is_single ? T(__builtin_floorf(float(a))) : T(__builtin_floor(a));
  else if constexpr (Code == ceiling)
    return is_single ? T(__builtin_ceilf(float(a))) : T(__builtin_ceil(a));
  else if constexpr (Code == truncate)
    return is_single ? T(__builtin_truncf(float(a))) : T(__builtin_trunc(a));
  else if constexpr (Code == round)
    return is_single ? T(__builtin_rintf(float(a))) : T(__builtin_rint(a));
  else if constexpr (Code == add)
    return a + b;
  else if constexpr (Code == subtract)
    return a - b;
  else if constexpr (Code == multiply)
    return a * b;
  else if constexpr (Code == multiply_add)
    return (a * b) + c;
  else if constexpr (Code == fused_multiply_add)
    return is_single ? T(__builtin_fmaf(float(a), float(b), float(c))) : T(__builtin_fma(a, b, c));
  else if constexpr (Code == minimum)
    return a < b ? a : b;
  else if constexpr (Code == maximum)
    return a > b ? a : b;
  else
    return a / b;
}

template <opcode Code, class T> [[gnu::always_inline]] inline T of_integer(T a, T b) {
  using enum opcode;
  using whole = std::conditional_t<sizeof(T) == 8, T, unsigned>;
  using with_sign = integer<T>;
  constexpr T count_mask = (8 * sizeof(T)) - 1;
  if constexpr (Code == negate)
    return T(-whole{a});
  else if constexpr (Code == absolute)
    return with_sign(a) < 0 ? T(-whole{a}) : a;
  else if constexpr (Code == highest_bit)
    return T(count_mask - __builtin_clzg(natural<T>(a), int{count_mask} + 1));
  else if constexpr (Code == lowest_bit)
    return T(__builtin_ctzg(a, -1));
  else if constexpr (Code == bit_count)
    return T(__builtin_popcountg(a));
  else if constexpr (Code == add)
    return T(a + b);
  else if constexpr (Code == subtract)
    return T(a - b);
  else if constexpr (Code == multiply)
    return T(whole{a} * b);
  else if constexpr (Code == multiply_high)
    return T(std::uint64_t{a} * b >> 32);
  else if constexpr (Code == divide)
    return b == 0 ? T{0} : T(a / b);
  else if constexpr (Code == signed_divide)
    return b == 0 || with_sign(b) == -1 ? T(whole{a} * b) : T(with_sign(a) / with_sign(b));
  else if constexpr (Code == shift_left)
    return T(whole{a} << (b & count_mask));
  else if constexpr (Code == shift_right)
    return T(a >> (b & count_mask));
  else if constexpr (Code == signed_shift_right)
    return T(with_sign(a) >> (b & count_mask));
  else if constexpr (Code == bit_and)
    return T(a & b);
  else if constexpr (Code == bit_or)
    return T(a | b);
  else if constexpr (Code == bit_xor)
    return T(a ^ b);
  else if constexpr (Code == and_not)
    return T(a & ~b);
  else if constexpr (Code == minimum)
    return a < b ? a : b;
  else if constexpr (Code == maximum)
    return a > b ? a : b;
  else if constexpr (Code == signed_minimum)
    return with_sign(a) < with_sign(b) ? a : b;
  else
    return with_sign(a) > with_sign(b) ? a : b;
}

template <opcode Code, class T> [[gnu::always_inline]] inline natural<T> compare(T a, T b) {
  using enum opcode;
  if constexpr (Code == equal)
    return natural<T>(-integer<T>(a == b));
  else if constexpr (Code == not_equal)
    return natural<T>(-integer<T>(a != b));
  else if constexpr (Code == less)
    return natural<T>(-integer<T>(a < b));
  else if constexpr (Code == less_equal)
    return natural<T>(-integer<T>(a <= b));
  else if constexpr (Code == signed_less)
    return natural<T>(-integer<T>(integer<T>(a) < integer<T>(b)));
  else
    return natural<T>(-integer<T>(integer<T>(a) <= integer<T>(b)));
}

/// The integer among the two has a sign if `Code` says so.
template <opcode Code, class T> using converted_as =
    std::conditional_t<Code == opcode::signed_convert && !is_real<T>, integer<T>, T>;

/// An instruction up to `select`, a copy or a conversion. Each place is that of one lane.
template <opcode Code, class To, class From>
[[gnu::always_inline]] inline void compute_lane(void* to, const void* a, const void* b, const void* c) {
  using operand = const loose<From>*;
  auto* const result = static_cast<loose<To>*>(to);
  if constexpr (Code == opcode::select)
    result->value = static_cast<const loose<natural<To>>*>(a)->value != 0 ? operand(b)->value : operand(c)->value;
  else if constexpr (Code == opcode::copy)
    result->value = __builtin_bit_cast(To, operand(a)->value);
  else if constexpr (Code > opcode::copy)
    result->value = To(converted_as<Code, To>(converted_as<Code, From>(operand(a)->value)));
  else if constexpr (is_comparison(Code))
    result->value = compare<Code>(operand(a)->value, operand(b)->value);
  else if constexpr (is_real<To>)
    result->value =
        of_real<Code>(operand(a)->value, operand(Code < opcode::add ? a : b)->value,
                      operand(Code == opcode::multiply_add || Code == opcode::fused_multiply_add ? c : a)->value);
  else
    result->value = of_integer<Code>(operand(a)->value, operand(Code < opcode::add ? a : b)->value);
}

template <class T> [[gnu::always_inline]] inline T updated(int variant, T old, T given, T expected) {
  using enum generator::atomic_operation;
  const auto how = generator::atomic_operation(variant % vector_abi::has_sign);
  if (how == add) return old + given;
  if (how == subtract) return old - given;
  if (how == compare_exchange)
    return __builtin_bit_cast(natural<T>, old) == __builtin_bit_cast(natural<T>, expected) ? given : old;
  if constexpr (!is_real<T>) {
    if (how >= bit_and && how <= bit_xor)
      return how == bit_and ? old & given : how == bit_or ? old | given : old ^ given;
    const bool is_less = (variant & vector_abi::has_sign) != 0 ? integer<T>(given) < integer<T>(old) : given < old;
    if (how >= min) return is_less == (how == min) ? given : old;
  }
  return how == load ? old : given;
}

/// Gives the old value. One core runs all of a group, so its shared memory needs no atomic instruction.
template <class T>
[[gnu::always_inline]] inline T update_lane(int variant, std::uint64_t address, T given, T expected) {
  using bits = natural<T>;
  using enum generator::atomic_operation;
  if ((variant & vector_abi::is_unshared) != 0) {
    auto* const place =
        reinterpret_cast<loose<T>*>(address);  // NOLINT(performance-no-int-to-ptr): slots hold addresses so.
    const T old = place->value;
    place->value = updated(variant, old, given, expected);
    return old;
  }
  auto* const place = reinterpret_cast<bits*>(address);  // NOLINT(performance-no-int-to-ptr)
  const auto how = generator::atomic_operation(variant % vector_abi::has_sign);
  if (how == add && !is_real<T>) return T(__atomic_fetch_add(place, bits(given), __ATOMIC_ACQ_REL));
  bits old = __atomic_load_n(place, __ATOMIC_ACQUIRE);
  while (how != load &&
         !__atomic_compare_exchange_n(
             place, &old, __builtin_bit_cast(bits, updated(variant, __builtin_bit_cast(T, old), given, expected)), true,
             __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
  }
  return __builtin_bit_cast(T, old);
}

}  // namespace sheen::detail::simd
