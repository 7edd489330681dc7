// Errors in units in the last place.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

/// How far `got` is from `want`, in places of T at `want`. A wrong NaN or sign of zero is infinitely far.
template <class T> double ulps_between(T got, long double want) {
  using limits = std::numeric_limits<T>;
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (std::isnan(got) || std::isnan(want)) return std::isnan(got) && std::isnan(want) ? 0 : wrong;
  if (std::signbit(got) != std::signbit(want) || (std::isinf(want) && !std::isinf(got))) return wrong;
  // Infinity counts as the number after the largest.
  const long double beyond = std::ldexp(1.0L, limits::max_exponent);
  const long double target = std::min(std::fabs(want), beyond), size = std::min<long double>(std::fabs(got), beyond);
  const int exponent = std::clamp(std::ilogb(target), limits::min_exponent - 1, limits::max_exponent - 1);
  return static_cast<double>(std::ldexp(std::fabs(size - target), limits::digits - 1 - exponent));
}

template <class T> T flushed(T x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T(0), x) : x; }

/// The same, where a subnormal result may have been flushed.
template <class T> double ulps_or_flushed(T got, long double want) {
  const bool may_flush = std::fabs(want) < std::numeric_limits<T>::min() * (1 + 4 * std::numeric_limits<T>::epsilon());
  return got == 0 && want != 0 && may_flush ? 0 : ulps_between(got, want);
}
