// What the algorithms make of a comparison. A NaN is neither less nor greater than any number, so without a place of
// its own it would make a result depend on how the work is divided.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <sheen/generator/support/function_objects.hpp>

namespace sheen::algorithm_kernels {

template <class Less, class Key> inline constexpr bool is_ascending = std::is_same_v<Less, std::less<>> ||
                                                                      std::is_same_v<Less, std::less<Key>> ||
                                                                      std::is_same_v<Less, std::ranges::less>;
template <class Less, class Key> inline constexpr bool is_descending = std::is_same_v<Less, std::greater<>> ||
                                                                       std::is_same_v<Less, std::greater<Key>> ||
                                                                       std::is_same_v<Less, std::ranges::greater>;
template <class Less, class Key> inline constexpr bool is_own_order =
    std::is_arithmetic_v<Key> && (is_ascending<Less, Key> || is_descending<Less, Key>);

template <class Key> using bits_for = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;

/// An unsigned number in the order of the key. The two zeros are equal, and a NaN is greater than all else.
template <class Key> bits_for<Key> ordered_bits(Key key) {
  using bits = bits_for<Key>;
  constexpr bits sign = bits{1} << ((8 * sizeof(Key)) - 1);
  if constexpr (std::is_floating_point_v<Key>) {
    constexpr auto infinity = static_cast<bits>(sizeof(Key) == 8 ? 0x7FF0000000000000 : 0x7F800000);
    const bits own = std::bit_cast<bits>(key);
    const bits magnitude = own & ~sign;
    return magnitude > infinity ? ~bits{0} : own == magnitude ? sign + magnitude : sign - magnitude;
  } else {
    return static_cast<bits>(key) + (std::is_signed_v<Key> ? sign : bits{0});
  }
}

// NOLINTBEGIN(misc-redundant-expression): only a NaN differs from itself.

/// The first of two equal elements, as with `std::min` and `std::max`, but a number rather than a NaN.
template <class Less, bool IsGreatest> struct extreme {
  [[no_unique_address]] Less less;

  template <class T> bool beats(const T& a, const T& b) const { return IsGreatest ? less(b, a) : less(a, b); }

  template <class T> T operator()(const T& a, const T& b) const {
    if constexpr (!std::is_floating_point_v<T>)
      return beats(b, a) ? b : a;
    else if constexpr (is_own_order<Less, T>)
      return a != a ? b : beats(b, a) ? b : a;
    else
      return beats(b, a) || (a != a && b == b && !beats(a, b)) ? b : a;
  }
};

/// The operator of `min` and `max`.
template <class Less, bool IsGreatest> struct choice : extreme<Less, IsGreatest> {};

template <class Combine> inline constexpr bool is_choice = false;
template <class Less, bool IsGreatest> inline constexpr bool is_choice<choice<Less, IsGreatest>> = true;

/// Whether each part of a reduction starts from the first element of the whole. An element that compares with nothing,
/// such as a struct whose key is a NaN, is then passed over as in a plain loop, instead of hiding those after it.
template <class Combine, class T> inline constexpr bool starts_from_first = false;
template <class Less, bool IsGreatest, class T> inline constexpr bool starts_from_first<choice<Less, IsGreatest>, T> =
    !is_own_order<Less, T>;

/// A NaN key that `less` gives no place comes last. In a descending order it is the greatest, as in a radix sort.
template <class KeyOf, class Less> struct by_key {
  [[no_unique_address]] KeyOf key_of;
  [[no_unique_address]] Less less;

  template <class T> bool operator()(const T& first, const T& second) const {
    using key = std::remove_cvref_t<decltype(key_of(first))>;
    const key a = key_of(first), b = key_of(second);
    if constexpr (!std::is_floating_point_v<key>)
      return static_cast<bool>(less(a, b));
    else if constexpr (is_descending<Less, key>)
      return less(a, b) || (a != a && b == b);
    else
      return less(a, b) || (b != b && a == a && !less(b, a));
  }
};

// NOLINTEND(misc-redundant-expression)

}  // namespace sheen::algorithm_kernels
