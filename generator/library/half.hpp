// std::float16_t, which the generator holds in a `float`. Nothing here needs 16-bit types or subnormal floats.
#pragma once

#include <sheen/generator/library/instructions.hpp>

#include <cstdint>

namespace sheen::generator::library {

/// The nearest value that a half can hold, with ties to even.
inline float round_to_half(float x) {
  std::uint32_t bits = detail::to_bits(x), size = bits & 0x7fffffff;
  if (size < 0x38800000) return rint(x * 0x1p24f) * 0x1p-24f;
  if (size < 0x477ff000) return detail::from_bits((bits + 0xfff + (bits >> 13 & 1)) & 0xffffe000);
  return detail::from_bits(size > 0x7f800000 ? (bits | 0x400000) & 0xffffe000 : (bits & 0x80000000) | 0x7f800000);
}

/// Going through the nearest `float` would round twice, so an inexact one is moved to its odd neighbour.
inline float round_double_to_half(double x) {
  float near = float(x);
  if (double(near) == x || x != x) return round_to_half(near);
  return round_to_half(detail::from_bits((detail::to_bits(near) - (fabs(double(near)) > fabs(x) ? 1 : 0)) | 1));
}

/// Reads the lower 16 bits.
inline float half_to_float(std::uint32_t bits) {
  std::uint32_t size = bits & 0x7fff, wide = (size << 13) + (size < 0x7c00 ? 0x38000000 : 0x70000000);
  return detail::from_bits((bits & 0x8000) << 16 | (size < 0x400 ? detail::to_bits(float(size) * 0x1p-24f) : wide));
}

/// Rounds like `round_to_half`, and undoes `half_to_float` for every pattern, so that copies keep a NaN's bits.
inline std::uint32_t float_to_half(float x) {
  std::uint32_t bits = detail::to_bits(x), size = bits & 0x7fffffff, sign = bits >> 16 & 0x8000;
  if (size < 0x38800000) return sign | std::uint32_t(rint(fabs(x) * 0x1p24f));
  if (size < 0x477ff000) return sign | (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
  if (size <= 0x7f800000) return sign | 0x7c00;
  return sign | (size < 0x7f802000 ? 0x7e00 : size >> 13 & 0x7fff);
}

}  // namespace sheen::generator::library
