// The least and the greatest in std::ranges.
#pragma once

#include <sheen/generator/library/extremes.hpp>
#include <sheen/generator/library/min_max.hpp>
#include <sheen/generator/library/ranges_basics.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> struct both_extremes {
  T min, max;
};

// These two tell a pair of values from a range with its comparison, which may be written `{}`.
template <class T, class Less, class Key>
concept ordered_by = requires(const T& value, Less less, Key key) { less(key(value), key(value)); };
template <class Range, class Less>
concept not_two_values = !std::is_same_v<std::decay_t<Range>, Less>;

struct ranges_min_element {
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
  auto operator()(Range&& range, Less less = {}, Key key = {}) const {
    return library::min_element(library::begin(range), library::end(range), by_keys<Less, Key>{less, key});
  }
};

struct ranges_max_element {
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
  auto operator()(Range&& range, Less less = {}, Key key = {}) const {
    return library::max_element(library::begin(range), library::end(range), by_keys<Less, Key>{less, key});
  }
};

struct ranges_minmax_element {
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
  auto operator()(Range&& range, Less less = {}, Key key = {}) const {
    auto found = library::minmax_element(library::begin(range), library::end(range), by_keys<Less, Key>{less, key});
    return both_extremes<decltype(found.first)>{found.first, found.second};
  }
};

struct ranges_min {
  template <class T, class Less = ranges::less, class Key = identity>
    requires ordered_by<T, Less, Key>
  const T& operator()(const T& a, const T& b, Less less = {}, Key key = {}) const {
    return less(key(b), key(a)) ? b : a;
  }
  template <class T, class Less = by_less, class Key = identity>
  T operator()(initializer_list<T> list, Less less = {}, Key key = {}) const {
    return *ranges_min_element{}(list, less, key);
  }
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
    requires not_two_values<Range, Less>
  auto operator()(Range&& range, Less less = {}, Key key = {}) const {
    return *ranges_min_element{}(range, less, key);
  }
};

struct ranges_max {
  template <class T, class Less = ranges::less, class Key = identity>
    requires ordered_by<T, Less, Key>
  const T& operator()(const T& a, const T& b, Less less = {}, Key key = {}) const {
    return less(key(a), key(b)) ? b : a;
  }
  template <class T, class Less = by_less, class Key = identity>
  T operator()(initializer_list<T> list, Less less = {}, Key key = {}) const {
    return *ranges_max_element{}(list, less, key);
  }
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
    requires not_two_values<Range, Less>
  auto operator()(Range&& range, Less less = {}, Key key = {}) const {
    return *ranges_max_element{}(range, less, key);
  }
};

struct ranges_minmax {
  template <class T, class Less = ranges::less, class Key = identity>
    requires ordered_by<T, Less, Key>
  both_extremes<const T&> operator()(const T& a, const T& b, Less less = {}, Key key = {}) const {
    bool reversed = bool(less(key(b), key(a)));
    return {reversed ? b : a, reversed ? a : b};
  }
  template <class T, class Less = by_less, class Key = identity>
  both_extremes<T> operator()(initializer_list<T> list, Less less = {}, Key key = {}) const {
    auto found = ranges_minmax_element{}(list, less, key);
    return {*found.min, *found.max};
  }
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
    requires not_two_values<Range, Less>
  auto operator()(Range&& range, Less less = {}, Key key = {}) const {
    auto found = ranges_minmax_element{}(range, less, key);
    return both_extremes<std::decay_t<decltype(*found.min)>>{*found.min, *found.max};
  }
};

struct ranges_clamp {
  template <class T, class Less = by_less, class Key = identity>
  const T& operator()(const T& x, const T& low, const T& high, Less less = {}, Key key = {}) const {
    auto&& own = key(x);
    return less(own, key(low)) ? low : less(key(high), own) ? high : x;
  }
};

}  // namespace detail

namespace ranges {

inline constexpr detail::ranges_min min{};
inline constexpr detail::ranges_max max{};
inline constexpr detail::ranges_minmax minmax{};
inline constexpr detail::ranges_clamp clamp{};
inline constexpr detail::ranges_min_element min_element{};
inline constexpr detail::ranges_max_element max_element{};
inline constexpr detail::ranges_minmax_element minmax_element{};

}  // namespace ranges
}  // namespace sheen::generator::library
