// Absolute values, and the division of <cstdlib>.
#pragma once

#include <sheen/generator/library/instructions.hpp>
#include <sheen/generator/library/promotion.hpp>

#include <cstdlib>

namespace sheen::generator::library {

inline int abs(int x) { return x < 0 ? -x : x; }
inline long abs(long x) { return x < 0 ? -x : x; }
inline long long abs(long long x) { return x < 0 ? -x : x; }
inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }
[[= instruction{math_function::fabs}]] inline float abs(float x) { return std::fabs(x); }
[[= instruction{math_function::fabs}]] inline double abs(double x) { return std::fabs(x); }
template <detail::extended_float T> T abs(T x) { return T(fabs(detail::working<T>(x))); }

inline std::div_t div(int a, int b) { return {a / b, a % b}; }
inline std::ldiv_t div(long a, long b) { return {a / b, a % b}; }
inline std::lldiv_t div(long long a, long long b) { return {a / b, a % b}; }

}  // namespace sheen::generator::library
