// What a test stage takes and returns. The stage makes any number of assertions, and reports the one that is wanted.
#pragma once

#include <sheen/annotations.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

namespace language_test {

struct probe {
  int a, b;         ///< From -100 to 100. `b` is never zero.
  int n;            ///< From 0 to 7.
  std::uint32_t u;  ///< Any value.
  float x, y;       ///< From -50 to 50. `y` is never zero.
  std::uint64_t w;  ///< Any value.

  int wanted;
  int count;

  int line;
  int type;  ///< The size, plus 100 if signed, or 200 if floating.
  std::uint64_t bits;
  int ulps;
};

template <class T> void note(probe& p, int line, int ulps, T value) {
  if (p.count++ != p.wanted) return;
  p.line = line;
  p.ulps = ulps;
  if constexpr (std::is_floating_point_v<T>) {
    p.type = 200 + sizeof(T);
    p.bits = value != value ? 1 : std::bit_cast<std::uint64_t>(double(value));
  } else {
    p.type = (std::is_signed_v<T> ? 100 : 0) + sizeof(T);
    p.bits = std::uint64_t(value);
  }
}

}  // namespace language_test

/// The expression has the same type and value on the device as on the host.
#define SAME(...) ::language_test::note(p, __LINE__, 0, (__VA_ARGS__))

/// As SAME, for a result that a device need not round correctly.
#define NEAR(...) ::language_test::note(p, __LINE__, 4, (__VA_ARGS__))
