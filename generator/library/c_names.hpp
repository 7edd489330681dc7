// C's names for the `float` functions, and the GNU C library's additions.
#pragma once

#include <sheen/generator/library/classification.hpp>
#include <sheen/generator/library/error_function.hpp>
#include <sheen/generator/library/fused_multiply_add.hpp>
#include <sheen/generator/library/gamma.hpp>
#include <sheen/generator/library/hyperbolic.hpp>
#include <sheen/generator/library/inverse_hyperbolic.hpp>
#include <sheen/generator/library/inverse_trigonometry.hpp>
#include <sheen/generator/library/remainders.hpp>
#include <sheen/generator/library/roots.hpp>
#include <sheen/generator/library/rounding.hpp>
#include <sheen/generator/library/selection.hpp>

namespace sheen::generator::library {

inline float sqrtf(float x) { return sqrt(x); }
inline float cbrtf(float x) { return cbrt(x); }
inline float floorf(float x) { return floor(x); }
inline float ceilf(float x) { return ceil(x); }
inline float truncf(float x) { return trunc(x); }
inline float roundf(float x) { return round(x); }
inline float rintf(float x) { return rint(x); }
inline float nearbyintf(float x) { return nearbyint(x); }
inline float fabsf(float x) { return fabs(x); }
inline float expf(float x) { return exp(x); }
inline float exp2f(float x) { return exp2(x); }
inline float expm1f(float x) { return expm1(x); }
inline float logf(float x) { return log(x); }
inline float log2f(float x) { return log2(x); }
inline float log10f(float x) { return log10(x); }
inline float log1pf(float x) { return log1p(x); }
inline float logbf(float x) { return logb(x); }
inline float sinf(float x) { return sin(x); }
inline float cosf(float x) { return cos(x); }
inline void sincos(double x, double* sine, double* cosine) { *sine = sin(x), *cosine = cos(x); }
inline void sincosf(float x, float* sine, float* cosine) { *sine = sin(x), *cosine = cos(x); }
inline double exp10(double x) { return pow(10.0, x); }
inline float exp10f(float x) { return pow(10.0f, x); }
inline float tanf(float x) { return tan(x); }
inline float asinf(float x) { return asin(x); }
inline float acosf(float x) { return acos(x); }
inline float atanf(float x) { return atan(x); }
inline float sinhf(float x) { return sinh(x); }
inline float coshf(float x) { return cosh(x); }
inline float tanhf(float x) { return tanh(x); }
inline float asinhf(float x) { return asinh(x); }
inline float acoshf(float x) { return acosh(x); }
inline float atanhf(float x) { return atanh(x); }
inline float erff(float x) { return erf(x); }
inline float erfcf(float x) { return erfc(x); }
inline float tgammaf(float x) { return tgamma(x); }
inline float lgammaf(float x) { return lgamma(x); }

inline float powf(float x, float y) { return pow(x, y); }
inline float hypotf(float x, float y) { return hypot(x, y); }
inline float atan2f(float x, float y) { return atan2(x, y); }
inline float fmodf(float x, float y) { return fmod(x, y); }
inline float remainderf(float x, float y) { return remainder(x, y); }
inline float fminf(float x, float y) { return fmin(x, y); }
inline float fmaxf(float x, float y) { return fmax(x, y); }
inline float fdimf(float x, float y) { return fdim(x, y); }
inline float copysignf(float x, float y) { return copysign(x, y); }
inline float nextafterf(float x, float y) { return nextafter(x, y); }

inline float fmaf(float x, float y, float z) { return fma(x, y, z); }
inline float ldexpf(float x, int n) { return ldexp(x, n); }
inline float scalbnf(float x, int n) { return scalbn(x, n); }
inline float frexpf(float x, int* exponent) { return frexp(x, exponent); }
inline float modff(float x, float* whole) { return modf(x, whole); }
inline float remquof(float x, float y, int* quotient) { return remquo(x, y, quotient); }
inline int ilogbf(float x) { return ilogb(x); }
inline long lroundf(float x) { return lround(x); }
inline long lrintf(float x) { return lrint(x); }
inline long long llroundf(float x) { return llround(x); }
inline long long llrintf(float x) { return llrint(x); }

}  // namespace sheen::generator::library
