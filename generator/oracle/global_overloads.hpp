// <math.h> brings the overloads of `std::sqrt` and its kin into the global namespace by using-declarations, which
// reflection does not list. A qualified call through a spliced namespace is looked up late enough to see them.
#pragma once

#include <cmath>
#include <cstdlib>
#include <meta>
#include <type_traits>

#include <sheen/generator/support/name.hpp>

namespace sheen::generator {

/// False only if, so far in the translation unit, the C function has no overloads and `std` is not nominated.
/// `Key` keeps an early answer from standing for a later point of the file.
template <std::meta::info Global, std::meta::info Key> consteval bool find_global_overloads(name word) {
  if (requires { [:Global:] ::nullopt; }) return true;
#define SHEEN_ASK(function, ...) \
  case #function ""_n: return std::is_same_v<decltype([:Global:] ::function(__VA_ARGS__)), float>;
#define SHEEN_UNARY(function) SHEEN_ASK(function, 0.0F)
#define SHEEN_BINARY(function) SHEEN_ASK(function, 0.0F, 0.0F)
  switch (word) {
    // clang-format off
    SHEEN_UNARY(abs) SHEEN_UNARY(fabs) SHEEN_UNARY(sqrt) SHEEN_UNARY(cbrt) SHEEN_UNARY(floor) SHEEN_UNARY(ceil)
    SHEEN_UNARY(round) SHEEN_UNARY(trunc) SHEEN_UNARY(rint) SHEEN_UNARY(nearbyint) SHEEN_UNARY(exp) SHEEN_UNARY(exp2)
    SHEEN_UNARY(expm1) SHEEN_UNARY(log) SHEEN_UNARY(log2) SHEEN_UNARY(log10) SHEEN_UNARY(log1p) SHEEN_UNARY(sin)
    SHEEN_UNARY(cos) SHEEN_UNARY(tan) SHEEN_UNARY(asin) SHEEN_UNARY(acos) SHEEN_UNARY(atan) SHEEN_UNARY(sinh)
    SHEEN_UNARY(cosh) SHEEN_UNARY(tanh) SHEEN_UNARY(asinh) SHEEN_UNARY(acosh) SHEEN_UNARY(atanh) SHEEN_UNARY(erf)
    SHEEN_UNARY(erfc) SHEEN_UNARY(tgamma) SHEEN_UNARY(lgamma) SHEEN_BINARY(pow) SHEEN_BINARY(atan2) SHEEN_BINARY(hypot)
    SHEEN_BINARY(fmod) SHEEN_BINARY(remainder) SHEEN_BINARY(fmin) SHEEN_BINARY(fmax) SHEEN_BINARY(fdim)
    SHEEN_BINARY(copysign) SHEEN_ASK(ldexp, 0.0F, 0) SHEEN_ASK(fma, 0.0F, 0.0F, 0.0F)
        // clang-format on
        default : return true;
  }
#undef SHEEN_ASK
#undef SHEEN_UNARY
#undef SHEEN_BINARY
}

template <name Word, std::meta::info Key> inline constexpr bool has_global_overloads =
    find_global_overloads<(^^::), Key>(Word);

}  // namespace sheen::generator
