// The functions that the sweeps cover, and the standard library's version of them.
#pragma once

#include <cmath>

namespace library_test {

// clang-format off
/// Those before `exp` are exact.
enum class function {
  floor, ceil, trunc, fabs, round, nearbyint, fmod, remainder, remquo, fmin, fmax, fdim, copysign, classify, compare,
  ldexp, frexp_fraction, frexp_exponent, modf_fraction, modf_whole, ilogb, logb, nextafter, lerp, fma,
  sqrt, quotient,
  exp, exp2, expm1, log, log2, log10, log1p, pow, cbrt, hypot, hypot3,
  sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, tgamma, lgamma
};
// clang-format on

template <class T> struct arguments {
  T x, y, z;
};

}  // namespace library_test

#include "cmath_switch.hpp"
