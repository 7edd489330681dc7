// The functions of <numeric> that take single numbers.
#pragma once

#include <sheen/generator/library/bit.hpp>
#include <sheen/generator/library/integer_comparison.hpp>

#include <type_traits>

namespace sheen::generator::library {

namespace detail {

template <class T> bool below_zero(T x) { return cmp_less(x, 0); }
template <class Word, class T> Word unsigned_size(T x) { return below_zero(x) ? 0 - Word(x) : Word(x); }
template <class T> T extreme(bool negative) { return negative ? least<T> : greatest<T>; }

/// The binary method, since devices divide slowly.
template <class Word> Word common_divisor(Word a, Word b) {
  if (a == 0 || b == 0) return a | b;
  int twos = lowest_bit(a | b);
  a >>= lowest_bit(a);
  while (b != 0) {
    Word odd = b >> lowest_bit(b);
    b = odd < a ? a - odd : odd - a;
    a = odd < a ? odd : a;
  }
  return a << twos;
}

}  // namespace detail

template <class T, class U> std::common_type_t<T, U> gcd(T a, U b) {
  using word = detail::word_for<std::common_type_t<T, U>>;
  return std::common_type_t<T, U>(
      detail::common_divisor(detail::unsigned_size<word>(a), detail::unsigned_size<word>(b)));
}

template <class T, class U> std::common_type_t<T, U> lcm(T a, U b) {
  using word = detail::word_for<std::common_type_t<T, U>>;
  word x = detail::unsigned_size<word>(a), y = detail::unsigned_size<word>(b);
  return std::common_type_t<T, U>(x == 0 ? x : x / detail::common_divisor(x, y) * y);
}

template <class T> T midpoint(T a, T b) {
  if constexpr (std::is_pointer_v<T>) {
    return a + int(b - a) / 2;
  } else if constexpr (std::is_integral_v<T>) {
    using word = detail::word_for<T>;
    return T(a > b ? word(a) - (word(a) - word(b)) / 2 : word(a) + (word(b) - word(a)) / 2);
  } else {
    // Halving first could lose a last bit, which matters only if the sum is nowhere near overflow.
    T half = T(0.5f), sum = a + b;
    return sum - sum == 0 ? sum * half : a * half + b * half;
  }
}

template <class T> T saturating_add(T a, T b) {
  T sum = T(detail::word_for<T>(a) + detail::word_for<T>(b));
  return (sum < a) == detail::below_zero(b) ? sum : detail::extreme<T>(detail::below_zero(b));
}

template <class T> T saturating_sub(T a, T b) {
  T difference = T(detail::word_for<T>(a) - detail::word_for<T>(b));
  return (difference > a) == detail::below_zero(b) ? difference : detail::extreme<T>(!detail::below_zero(b));
}

template <class T> T saturating_mul(T a, T b) {
  using word = detail::word_for<T>;
  word x = detail::unsigned_size<word>(a), y = detail::unsigned_size<word>(b);
  T bound = detail::extreme<T>(detail::below_zero(a) != detail::below_zero(b));
  return detail::multiply_high(x, y) != 0 || x * y > detail::unsigned_size<word>(bound) ? bound : T(word(a) * word(b));
}

template <class T> T saturating_div(T a, T b) { return cmp_equal(b, -1) ? saturating_sub(T(0), a) : T(a / b); }

template <class To, class T> To saturating_cast(T x) {
  return in_range<To>(x) ? To(x) : detail::extreme<To>(detail::below_zero(x));
}

}  // namespace sheen::generator::library
