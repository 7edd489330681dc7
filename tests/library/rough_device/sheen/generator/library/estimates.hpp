// Takes the place of the library's own file, to make the host divide and take roots as badly as a device may.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace sheen::generator::library::detail {

/// Moves a correctly rounded result by up to two places, which makes an error of up to 2.5 ULP.
template <class T> T disturbed(T x) {
  if (!std::isnormal(x) || !std::isnormal(x / 2) || !std::isnormal(x * 2)) return x;
  int places = static_cast<int>((std::bit_cast<std::uint64_t>(double{x}) * 0x9E3779B97F4A7C15 >> 32) % 5) - 2;
  for (int i = 0; i < std::abs(places); ++i) x = std::nextafter(x, places * std::numeric_limits<T>::infinity());
  return x;
}

/// Vulkan promises nothing for a divisor whose reciprocal is subnormal.
template <class T> T rough_quotient(T a, T b) {
  return std::fabs(b) > 1 / std::numeric_limits<T>::min() ? a * 0 : disturbed(a / b);
}

template <class T> T rough_root(T x) { return x < 0 ? T(1) : disturbed(std::sqrt(x)); }

}  // namespace sheen::generator::library::detail
