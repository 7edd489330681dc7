// Every real function of <cmath> behind one switch, so that one module for each type serves all the sweeps.
// It has no include guard: see mirrored.hpp.

namespace real_switch {

using library_test::function;

template <class T> T evaluate(function which, T x, T y, T z) {
  int integer = 0;
  T whole = 0;
  switch (which) {
    case function::floor: return std::floor(x);
    case function::ceil: return std::ceil(x);
    case function::trunc: return std::trunc(x);
    case function::fabs: return std::fabs(x);
    case function::round: return std::round(x);
    case function::nearbyint: return std::nearbyint(x);
    case function::fmod: return std::fmod(x, y);
    case function::remainder: return std::remainder(x, y);
    case function::remquo: return std::remquo(x, y, &integer) == std::remainder(x, y) ? T(integer % 8) : T(100);
    // Adding zero hides the choice between two zeros, which C++ leaves open.
    case function::fmin: return std::fmin(x, y) + 0;
    case function::fmax: return std::fmax(x, y) + 0;
    case function::fdim: return std::fdim(x, y);
    case function::copysign: return std::copysign(x, y);
    case function::classify:
      return T(std::isnan(x) + 2 * std::isinf(x) + 4 * std::isfinite(x) + 8 * std::isnormal(x) + 16 * std::signbit(x) +
               32 * std::fpclassify(x));
    case function::compare:
      return T(std::isless(x, y) + 2 * std::islessequal(x, y) + 4 * std::isgreater(x, y) +
               8 * std::isgreaterequal(x, y) + 16 * std::islessgreater(x, y) + 32 * std::isunordered(x, y));
    case function::ldexp: return std::ldexp(x, y > -1e9f && y < 1e9f ? int(y) : 0);
    case function::frexp_fraction: return std::frexp(x, &integer);
    case function::frexp_exponent: std::frexp(x, &integer); return T(integer);
    case function::modf_fraction: return std::modf(x, &whole);
    case function::modf_whole: std::modf(x, &whole); return whole;
    case function::ilogb: return T(std::ilogb(x));
    case function::logb: return std::logb(x);
    case function::nextafter: return std::nextafter(x, y);
    case function::lerp: return std::lerp(x, y, z);
    case function::fma: return std::fma(x, y, z);
    case function::exp: return std::exp(x);
    case function::sqrt: return std::sqrt(x);
    case function::quotient: return x / y;
    case function::exp2: return std::exp2(x);
    case function::expm1: return std::expm1(x);
    case function::log: return std::log(x);
    case function::log2: return std::log2(x);
    case function::log10: return std::log10(x);
    case function::log1p: return std::log1p(x);
    case function::pow: return std::pow(x, y);
    case function::cbrt: return std::cbrt(x);
    case function::hypot: return std::hypot(x, y);
    case function::hypot3: return std::hypot(x, y, z);
    case function::sin: return std::sin(x);
    case function::cos: return std::cos(x);
    case function::tan: return std::tan(x);
    case function::asin: return std::asin(x);
    case function::acos: return std::acos(x);
    case function::atan: return std::atan(x);
    case function::atan2: return std::atan2(x, y);
    case function::sinh: return std::sinh(x);
    case function::cosh: return std::cosh(x);
    case function::tanh: return std::tanh(x);
    case function::asinh: return std::asinh(x);
    case function::acosh: return std::acosh(x);
    case function::atanh: return std::atanh(x);
    case function::erf: return std::erf(x);
    case function::erfc: return std::erfc(x);
    case function::tgamma: return std::tgamma(x);
    case function::lgamma: return std::lgamma(x);
  }
  return 0;
}

}  // namespace real_switch
