// The scalar types of random programs, and what is known of a value. That knowledge rules out undefined behaviour.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

namespace random_programs {

/// In order of rank. `generic` is a template's T, which stands for an integer type of 8 or 16 bits.
enum class scalar : std::uint8_t { boolean, i8, u8, i16, u16, generic, i32, u32, i64, u64, f32, f64 };

inline std::string name_of(scalar type) {
  constexpr const char* names[] = {"bool", "i8",       "u8",   "i16", "u16",   "T",
                                   "int",  "unsigned", "long", "u64", "float", "double"};
  return names[static_cast<int>(type)];
}

constexpr bool is_float(scalar type) { return type >= scalar::f32; }
constexpr scalar promoted(scalar type) { return std::max(type, scalar::i32); }
constexpr scalar common(scalar a, scalar b) { return promoted(std::max(a, b)); }
constexpr int promoted_width(scalar type) { return type == scalar::i64 || type == scalar::u64 ? 64 : 32; }
constexpr bool wraps(scalar type) { return type == scalar::u32 || type == scalar::u64; }

using bound = long double;
static_assert(std::numeric_limits<bound>::digits >= 64, "bounds must hold every 64-bit integer");

/// A device may flush subnormal numbers, so none may arise. Each float in a variable is a multiple of two to the power
/// `stored_grain`, and each intermediate result of two to the power `finest_grain`.
inline constexpr int stored_grain = -60;
inline constexpr int finest_grain = -120;

struct facts {
  scalar type = scalar::i32;
  bound low = 0, high = 0;
  int grain = 0;

  [[nodiscard]] bool lies_within(const facts& other) const {
    return low >= other.low && high <= other.high && grain >= other.grain;
  }
  [[nodiscard]] bound magnitude() const { return std::max(-low, high); }
};

inline facts any_value(scalar type) {
  switch (type) {
    case scalar::boolean: return {type, 0, 1};
    case scalar::i8: return {type, INT8_MIN, INT8_MAX};
    case scalar::u8: return {type, 0, UINT8_MAX};
    case scalar::i16: return {type, INT16_MIN, INT16_MAX};
    case scalar::u16: return {type, 0, UINT16_MAX};
    case scalar::generic: return {type, INT16_MIN, UINT16_MAX};
    case scalar::i32: return {type, INT32_MIN, INT32_MAX};
    case scalar::u32: return {type, 0, UINT32_MAX};
    case scalar::i64: return {type, INT64_MIN, INT64_MAX};
    case scalar::u64: return {type, 0, UINT64_MAX};
    default: return {type, -HUGE_VALL, HUGE_VALL, stored_grain};
  }
}

/// The values that convert to an integer type unchanged.
inline facts kept_by(scalar type) { return type == scalar::generic ? facts{type, 0, INT8_MAX} : any_value(type); }

inline facts converted(const facts& from, scalar to) {
  if (is_float(to)) return {to, -HUGE_VALL, HUGE_VALL, from.grain};
  return from.lies_within(kept_by(to)) ? facts{to, from.low, from.high} : any_value(to);
}

}  // namespace random_programs
