// Absolute values.
#pragma once

#include <sheen/generator/library/instructions.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

inline int abs(int x) { return x < 0 ? -x : x; }
inline long abs(long x) { return x < 0 ? -x : x; }
inline long long abs(long long x) { return x < 0 ? -x : x; }
inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }
[[= instruction{GLSLstd450FAbs}]] inline float abs(float x) { return std::fabs(x); }
[[= instruction{GLSLstd450FAbs}]] inline double abs(double x) { return std::fabs(x); }
template <detail::extended_float T> T abs(T x) { return T(fabs(detail::working<T>(x))); }

}  // namespace sheen::generator::library
