#include "cpu/interpreter.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <sheen/detail/simd/one_lane.hpp>

namespace sheen::detail::cpu {
namespace {

using simd::type_of;
using vector_abi::form;
using vector_abi::opcode;

template <class T> T& lane(std::byte* slot, int which = 0) { return reinterpret_cast<T*>(slot)[which]; }

/// `b_step` is zero if all lanes share that operand.
using lane_loop = void (*)(std::byte* to, const std::byte* a, const std::byte* b, const std::byte* c, std::size_t count,
                           std::size_t b_step);

template <opcode Code, class To, class From> void compute_lanes(std::byte* to, const std::byte* a, const std::byte* b,
                                                                const std::byte* c, std::size_t count,
                                                                std::size_t b_step) {
  for (std::size_t i = 0; i < count; ++i)
    simd::compute_lane<Code, To, From>(to + (i * sizeof(To)), a + (i * sizeof(From)), b + (i * b_step * sizeof(From)),
                                       c + (i * sizeof(From)));
}

constexpr int type_count = 6, first_conversion = static_cast<int>(opcode::select) + 1;

/// A row for each opcode up to `select`, and then for each kind of conversion and each result. A column for each
/// operand.
template <int Row, int From> constexpr lane_loop loop_for() {
  using F = type_of<From>;
  if constexpr (Row >= first_conversion) {
    constexpr int number = Row - first_conversion;
    constexpr opcode code = number >= type_count ? opcode::signed_convert : opcode::convert;
    return &compute_lanes<code, type_of<number % type_count>, F>;
  } else {
    return &compute_lanes<opcode(Row), std::conditional_t<simd::is_comparison(opcode(Row)), simd::natural<F>, F>, F>;
  }
}

constexpr auto lane_loops = []<int... Each>(std::integer_sequence<int, Each...>) {
  return std::array{loop_for<Each / type_count, Each % type_count>()...};
}(std::make_integer_sequence<int, (first_conversion + (2 * type_count)) * type_count>());

lane_loop loop_of(const vector_abi::instruction& it) {
  int row = static_cast<int>(it.code);
  if (it.code > opcode::select)
    row = first_conversion + (it.code == opcode::convert ? 0 : type_count) + vector_abi::alone(it.of);
  return lane_loops.at((row * type_count) + vector_abi::alone(it.from));
}

void fill(std::byte* to, const void* value, std::size_t size, int count) {
  const auto with = [&]<class T>(T given) {
    std::memcpy(&given, value, sizeof given);
    for (int i = 0; i < count; ++i) lane<T>(to, i) = given;
  };
  size == 4   ? with(std::uint32_t{})
  : size == 8 ? with(std::uint64_t{})
  : size == 2 ? with(std::uint16_t{})
              : with(std::uint8_t{});
}

}  // namespace

interpreter::interpreter(const vector_abi::program& program, int lanes)
    : code_(program.code.data()), lanes_(lanes), slots_(std::make_unique_for_overwrite<slot[]>(program.needs.slots)) {
  slots_[0] = {};
}

unsigned interpreter::active_lanes(int condition, form of) const {
  if (condition == 0) return ~0U >> (vector_abi::lane_limit - lanes_of(of));
  unsigned all = 0;
  for (int i = 0; i < lanes_of(of); ++i) all |= (lane<std::uint32_t>(at(condition), i) & 1) << i;
  return all;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the kernel's calls, which have no cycle.
int interpreter::run(const instruction* function, const vector_abi::call& work) {
  for (const instruction *next = function + 1, *const last = function + function->to; next < last; ++next) {
    const instruction& it = *next;
    if (it.code <= opcode::select || it.code == opcode::convert || it.code == opcode::signed_convert) {
      loop_of(it)(at(it.to), at(it.a), at(it.b), at(it.c), lanes_of(it.of), it.variant != 0 ? 0 : 1);
    } else if (it.code < opcode::address) {
      move_lanes(it, work);
    } else if (it.code < opcode::fail) {
      constexpr std::array by_type{&interpreter::access<std::uint8_t>,  &interpreter::access<std::uint16_t>,
                                   &interpreter::access<std::uint32_t>, &interpreter::access<std::uint64_t>,
                                   &interpreter::access<float>,         &interpreter::access<double>};
      (this->*by_type.at(vector_abi::alone(it.of)))(it);
    } else if (it.code == opcode::end) {
      if ((next - it.to)->code == opcode::loop) next -= it.to;
    } else if (it.code == opcode::call) {
      if (const int failure = run(next + it.to, work)) return failure;
    } else {
      const unsigned active = it.variant == vector_abi::always ? 0 : active_lanes(it.a, it.from);
      const bool holds = (active != 0) == (it.variant == vector_abi::if_any);
      if (it.code == opcode::fail && holds)
        return static_cast<int>(it.bits * vector_abi::lane_limit) + std::countr_zero(active);
      if (it.code == opcode::exit ? holds : it.code == opcode::block && !holds) next += it.to;
    }
  }
  return 0;
}

void interpreter::move_lanes(const instruction& it, const vector_abi::call& work) {
  using word = std::uint32_t;
  const std::size_t size = vector_abi::form_sizes[it.of];
  const int count = lanes_of(it.of);
  std::byte* const to = at(it.to);
  switch (it.code) {
    case opcode::constant: return fill(to, &it.bits, size, count);
    case opcode::broadcast: return fill(to, at(it.a), size, count);
    case opcode::copy: std::memmove(to, at(it.a), size * count); return;
    case opcode::lane_bits: lane<word>(to) = active_lanes(it.a, it.from); return;
    case opcode::lane_count: lane<int>(to) = lanes_; return;
    case opcode::call_address: lane<std::uint64_t>(to) = std::bit_cast<std::uint64_t>(&work); return;
    default: break;
  }
  for (int i = 0; i < count; ++i) {
    if (it.code == opcode::ramp) {
      lane<word>(to, i) = lane<word>(at(it.a)) + static_cast<word>(i * it.bits);
    } else {
      const std::size_t from = it.code == opcode::reverse ? count - 1 - i : lane<word>(at(it.b), i) % lanes_;
      std::memcpy(to + (i * size), at(it.a) + (from * size), size);
    }
  }
}

template <class T> void interpreter::access(const instruction& it) {
  if (it.code == opcode::prefetch) return;
  const bool is_plain = it.code <= opcode::load || it.code == opcode::store;
  const bool has_indices = it.from >= vector_abi::varying;
  const bool is_per_lane = is_plain && it.variant != 0;
  const std::int64_t index = it.from == vector_abi::u64 ? lane<std::int64_t>(at(it.b)) : lane<int>(at(it.b));
  const std::int64_t offset = it.bits + (has_indices ? 0 : index * it.scale);
  const std::uint64_t start = lane<std::uint64_t>(at(it.a)) + (offset * (is_per_lane ? lanes_ : 1));
  if (it.code == opcode::address) return void(lane<std::uint64_t>(at(it.to)) = start);
  if (is_plain) {
    auto* const place = std::bit_cast<std::byte*>(start);
    std::memcpy(it.code == opcode::load ? at(it.to) : place, it.code == opcode::load ? place : at(it.c),
                sizeof(T) * lanes_of(it.of));
    return;
  }
  const bool has_fields = it.code == opcode::load_fields || it.code == opcode::store_fields;
  const bool has_quads = it.code == opcode::load_quad || it.code == opcode::store_quad;
  const int count = has_fields || it.code == opcode::add_fields ? it.variant : has_quads ? 4 : 1;
  const std::int64_t stride = has_quads ? it.stride : count * std::int64_t{sizeof(T)};
  for (unsigned left = active_lanes(it.mask, it.of); left != 0; left &= left - 1) {
    const int i = std::countr_zero(left);
    const std::uint64_t address = start + (has_indices ? std::int64_t{lane<int>(at(it.b), i)} * it.scale : i * stride);
    if (it.code == opcode::atomic) {
      lane<T>(at(it.to), i) = simd::update_lane(it.variant, address, lane<T>(at(it.c), i), lane<T>(at(it.c + 1), i));
      continue;
    }
    auto* const fields = std::bit_cast<simd::loose<T>*>(address);
    for (int field = 0; field < count; ++field) {
      if (it.code < opcode::store)
        lane<T>(at(it.to + field), i) = fields[field].value;
      else if (it.code == opcode::add_fields)
        fields[field].value += lane<T>(at(it.c + field), i);
      else
        fields[field].value = lane<T>(at(it.c + field), i);
    }
  }
}

}  // namespace sheen::detail::cpu
