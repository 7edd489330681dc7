// The types in which <cmath> takes arguments that are not all `float` or all `double`.
#pragma once

#include <type_traits>

namespace sheen::generator::library::detail {

template <class T>
concept number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double);

/// `std::float16_t` and its like.
template <class T>
concept extended_float =
    number<T> && std::is_floating_point_v<T> && !std::is_same_v<T, float> && !std::is_same_v<T, double>;

/// The type of the result: integers count as `double`.
template <class... T> using promoted = std::common_type_t<std::conditional_t<std::is_integral_v<T>, double, T>...>;

/// The type that the result is computed in.
template <class... T> using working = std::conditional_t<sizeof(promoted<T...>) <= sizeof(float), float, double>;

}  // namespace sheen::generator::library::detail
