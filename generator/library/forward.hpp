// The casts of <utility>.
#pragma once

#include <type_traits>

namespace sheen::generator::library {

template <class T> std::remove_reference_t<T>&& move(T&& x) { return static_cast<std::remove_reference_t<T>&&>(x); }
template <class T> T&& forward(std::remove_reference_t<T>& x) { return static_cast<T&&>(x); }
template <class T> T&& forward(std::remove_reference_t<T>&& x) { return static_cast<T&&>(x); }
template <class T> const T& as_const(T& x) { return x; }
template <class T> std::underlying_type_t<T> to_underlying(T x) { return static_cast<std::underlying_type_t<T>>(x); }

inline void unreachable() {}

template <class T, class U = T> T exchange(T& object, U&& value) {
  T old = static_cast<T&&>(object);
  object = static_cast<U&&>(value);
  return old;
}

// The algorithm is here so that the cast's overload set lies in one small file.
template <class In, class Out> Out move(In first, In last, Out out) {
  for (; first != last; ++first, ++out) *out = library::move(*first);
  return out;
}

}  // namespace sheen::generator::library
