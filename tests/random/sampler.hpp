// The values that random programs are run on.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace random_programs {

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using u64 = unsigned long;

class sampler {
 public:
  explicit sampler(u64 seed = 1) : state_(seed) {}

  u64 below(u64 limit) { return next() % limit; }

  /// Mostly small numbers and limits, so that comparisons go both ways. No float has a bit below 2^-60.
  template <class T> T any() {
    using limits = std::numeric_limits<T>;
    const u64 bits = next();
    if constexpr (std::is_same_v<T, bool>) {
      return bits % 2 == 0;
    } else if constexpr (std::is_integral_v<T>) {
      return std::array{T(bits % 4), T(bits % 9 - 4),      T(bits % 70),  T(bits),
                        T(bits),     T(bits >> bits % 64), limits::min(), limits::max()}[next() % 8];
    } else {
      const T special = std::array{T(0),         -T(0), limits::infinity(), -limits::infinity(), limits::quiet_NaN(),
                                   limits::max()}[bits % 6];
      return std::array{T(int(bits % 17) - 8) / 2, T(int(bits)) / 65536, T(long(bits)) * T(0x1p-60), T(long(bits)),
                        special}[next() % 5];
    }
  }

 private:
  /// Knuth's linear congruential generator, with its weak low bits mixed.
  u64 next() {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return state_ ^ (state_ >> 32);
  }

  u64 state_;
};

}  // namespace random_programs
