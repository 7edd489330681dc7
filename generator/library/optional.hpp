// The mirror of std::optional.
#pragma once

#include <sheen/generator/library/bit.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

namespace sheen::generator::library {

struct nullopt_t {
  explicit constexpr nullopt_t(int) {}
};
inline constexpr nullopt_t nullopt{0};

struct in_place_t {
  explicit in_place_t() = default;
};
inline constexpr in_place_t in_place{};

namespace detail {

template <class T> struct zero_bytes {
  unsigned char bytes[sizeof(T)];
};

/// What an empty optional holds. A union would cost more to compile.
template <class T> T vacancy() {
  if constexpr (std::is_default_constructible_v<T>)
    return T();
  else
    return library::bit_cast<T>(zero_bytes<T>{});
}

template <class T>
concept optional_like = requires(std::remove_cvref_t<T> other) { other.has_value(), other.reset(); };

/// Whether an optional of T takes a U as its value. A `bool` could be made of any optional, but is not.
template <class U, class T>
concept value_for = std::is_constructible_v<T, U> && !(std::is_same_v<T, bool> && optional_like<U>);

template <class T> inline constexpr bool is_plain = std::is_trivially_copyable_v<T>;
template <class A, class B> inline constexpr bool is_plain<std::pair<A, B>> = is_plain<A> && is_plain<B>;
template <class... T> inline constexpr bool is_plain<std::tuple<T...>> = (is_plain<T> && ...);

}  // namespace detail

/// For a type whose copies or destructor do something, the standard library's own is read.
template <class T>
  requires detail::is_plain<T>
struct optional {
  using value_type = T;

  T held;
  bool engaged;

  optional() : held(detail::vacancy<T>()), engaged(false) {}
  optional(nullopt_t) : optional() {}
  // Braced arguments take the default type.
  template <class U = std::remove_cv_t<T>>
    requires detail::value_for<U, T>
  explicit(!std::is_convertible_v<U, T>) optional(U&& value) : held(static_cast<U&&>(value)), engaged(true) {}
  template <class U>
    requires(std::is_constructible_v<T, const U&> && detail::optional_like<T> == detail::optional_like<U>)
  explicit(!std::is_convertible_v<const U&, T>) optional(const optional<U>& other)
      : held(other.engaged ? T(other.held) : detail::vacancy<T>()), engaged(other.engaged) {}
  template <class... U> explicit optional(in_place_t, U&&... values)
      : held(static_cast<U&&>(values)...), engaged(true) {}

  // Assignment goes through the constructors.
  template <class... U> T& emplace(U&&... values) {
    held = T(static_cast<U&&>(values)...);
    engaged = true;
    return held;
  }
  void reset() { engaged = false; }
  void swap(optional& other) {
    optional old = other;
    other = *this;
    *this = old;
  }

  explicit operator bool() const { return engaged; }
  bool has_value() const { return engaged; }
  T& operator*() {
    contract_assert(has_value());
    return held;
  }
  const T& operator*() const {
    contract_assert(has_value());
    return held;
  }
  T& value() {
    if (!engaged) __builtin_trap();
    return held;
  }
  const T& value() const {
    if (!engaged) __builtin_trap();
    return held;
  }
  T* operator->() {
    contract_assert(has_value());
    return &held;
  }
  const T* operator->() const {
    contract_assert(has_value());
    return &held;
  }
  template <class U = std::remove_cv_t<T>> T value_or(U&& other) const {
    if (engaged) return held;
    return static_cast<T>(static_cast<U&&>(other));
  }

  template <class Function> auto and_then(Function function) const {
    using result = std::remove_cvref_t<decltype(function(held))>;
    return engaged ? result(function(held)) : result();
  }
  template <class Function> auto transform(Function function) const {
    using result = optional<std::remove_cv_t<decltype(function(held))>>;
    return engaged ? result(in_place, function(held)) : result();
  }
  template <class Function> optional or_else(Function function) const { return engaged ? *this : function(); }

  bool operator==(nullopt_t) const { return !engaged; }
};

template <class T> optional<std::decay_t<T>> make_optional(T&& value) {
  return optional<std::decay_t<T>>(in_place, static_cast<T&&>(value));
}

}  // namespace sheen::generator::library
