// The comparisons of <utility> that are right for integers of mixed signedness.
#pragma once

#include <limits>
#include <type_traits>

namespace sheen::generator::library {

template <class T, class U> bool cmp_less(T a, U b) {
  if constexpr (std::is_signed_v<T> == std::is_signed_v<U>)
    return a < b;
  else if constexpr (std::is_signed_v<T>)
    return a < 0 || static_cast<std::make_unsigned_t<T>>(a) < b;
  else
    return b > 0 && a < static_cast<std::make_unsigned_t<U>>(b);
}
template <class T, class U> bool cmp_greater(T a, U b) { return cmp_less(b, a); }
template <class T, class U> bool cmp_less_equal(T a, U b) { return !cmp_less(b, a); }
template <class T, class U> bool cmp_greater_equal(T a, U b) { return !cmp_less(a, b); }
template <class T, class U> bool cmp_not_equal(T a, U b) { return cmp_less(a, b) || cmp_less(b, a); }
template <class T, class U> bool cmp_equal(T a, U b) { return !cmp_not_equal(a, b); }

namespace detail {

template <class T> inline constexpr T least = std::numeric_limits<T>::min();
template <class T> inline constexpr T greatest = std::numeric_limits<T>::max();

}  // namespace detail

template <class To, class T> bool in_range(T x) {
  return !cmp_less(x, detail::least<To>) && !cmp_less(detail::greatest<To>, x);
}

}  // namespace sheen::generator::library
