// The functions of <cmath> and <complex> as objects. Those of other numbers are found by argument-dependent lookup.
#pragma once

#include <cmath>

namespace sheen::algorithm_kernels::maths {

using std::abs, std::sqrt, std::cbrt, std::exp, std::exp2, std::expm1, std::log, std::log2, std::log10, std::log1p,
    std::sin, std::cos, std::tan, std::asin, std::acos, std::atan, std::sinh, std::cosh, std::tanh, std::erf,
    std::floor, std::ceil, std::round, std::trunc, std::isnan, std::isinf, std::isfinite, std::pow, std::atan2,
    std::hypot, std::fmin, std::fmax, std::fmod, std::copysign;

// NOLINTNEXTLINE(bugprone-macro-parentheses): they would switch that lookup off.
#define SHEEN_FUNCTION_OBJECT(function)                                                                  \
  struct function##_of {                                                                                 \
    static constexpr const char* name = #function;                                                       \
    template <class... Numbers> auto operator()(const Numbers&... x) const -> decltype(function(x...)) { \
      return function(x...);                                                                             \
    }                                                                                                    \
  }

SHEEN_FUNCTION_OBJECT(abs);
SHEEN_FUNCTION_OBJECT(sqrt);
SHEEN_FUNCTION_OBJECT(cbrt);
SHEEN_FUNCTION_OBJECT(exp);
SHEEN_FUNCTION_OBJECT(exp2);
SHEEN_FUNCTION_OBJECT(expm1);
SHEEN_FUNCTION_OBJECT(log);
SHEEN_FUNCTION_OBJECT(log2);
SHEEN_FUNCTION_OBJECT(log10);
SHEEN_FUNCTION_OBJECT(log1p);
SHEEN_FUNCTION_OBJECT(sin);
SHEEN_FUNCTION_OBJECT(cos);
SHEEN_FUNCTION_OBJECT(tan);
SHEEN_FUNCTION_OBJECT(asin);
SHEEN_FUNCTION_OBJECT(acos);
SHEEN_FUNCTION_OBJECT(atan);
SHEEN_FUNCTION_OBJECT(sinh);
SHEEN_FUNCTION_OBJECT(cosh);
SHEEN_FUNCTION_OBJECT(tanh);
SHEEN_FUNCTION_OBJECT(erf);
SHEEN_FUNCTION_OBJECT(floor);
SHEEN_FUNCTION_OBJECT(ceil);
SHEEN_FUNCTION_OBJECT(round);
SHEEN_FUNCTION_OBJECT(trunc);
SHEEN_FUNCTION_OBJECT(isnan);
SHEEN_FUNCTION_OBJECT(isinf);
SHEEN_FUNCTION_OBJECT(isfinite);
SHEEN_FUNCTION_OBJECT(pow);
SHEEN_FUNCTION_OBJECT(atan2);
SHEEN_FUNCTION_OBJECT(hypot);
SHEEN_FUNCTION_OBJECT(fmin);
SHEEN_FUNCTION_OBJECT(fmax);
SHEEN_FUNCTION_OBJECT(fmod);
SHEEN_FUNCTION_OBJECT(copysign);
SHEEN_FUNCTION_OBJECT(real);
SHEEN_FUNCTION_OBJECT(imag);
SHEEN_FUNCTION_OBJECT(conj);
SHEEN_FUNCTION_OBJECT(norm);
SHEEN_FUNCTION_OBJECT(arg);

#undef SHEEN_FUNCTION_OBJECT

struct where_of {
  static constexpr const char* name = "where";
  template <class Condition, class A, class B> auto operator()(const Condition& holds, const A& a, const B& b) const
      -> std::common_type_t<A, B> {
    return holds ? a : b;
  }
};

}  // namespace sheen::algorithm_kernels::maths
