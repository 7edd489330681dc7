// The algorithms of std::ranges that write a whole range.
#pragma once

#include <sheen/generator/library/copying.hpp>
#include <sheen/generator/library/ranges_basics.hpp>
#include <sheen/generator/library/rearranging.hpp>
#include <sheen/generator/library/sorting.hpp>

namespace sheen::generator::library {

namespace detail {

template <class In, class Out> struct both_ends {
  In in;
  Out out;
};

template <class In, class Function> struct end_and_function {
  In in;
  Function fun;
};

struct ranges_for_each {
  template <std::ranges::range Range, class Function, class Key = identity>
  auto operator()(Range&& range, Function function, Key key = {}) const {
    auto first = library::begin(range);
    for (auto last = library::end(range); first != last; ++first) function(key(*first));
    return end_and_function<decltype(first), Function>{first, function};
  }
};

struct ranges_fill {
  template <std::ranges::range Range, class T> auto operator()(Range&& range, const T& value) const {
    library::fill(library::begin(range), library::end(range), value);
    return library::end(range);
  }
};

struct ranges_generate {
  template <std::ranges::range Range, class Make> auto operator()(Range&& range, Make make) const {
    library::generate(library::begin(range), library::end(range), make);
    return library::end(range);
  }
};

struct ranges_copy {
  template <std::ranges::range Range, class Out> auto operator()(Range&& range, Out out) const {
    auto last = library::end(range);
    return both_ends<decltype(last), Out>{last, library::copy(library::begin(range), last, out)};
  }
};

struct ranges_transform {
  template <std::ranges::range Range, class Out, class Function, class Key = identity>
  auto operator()(Range&& range, Out out, Function function, Key key = {}) const {
    auto first = library::begin(range);
    for (auto last = library::end(range); first != last; ++first, ++out) *out = function(key(*first));
    return both_ends<decltype(first), Out>{first, out};
  }
};

struct ranges_reverse {
  template <std::ranges::range Range> auto operator()(Range&& range) const {
    library::reverse(library::begin(range), library::end(range));
    return library::end(range);
  }
};

struct ranges_sort {
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
  auto operator()(Range&& range, Less less = {}, Key key = {}) const {
    library::sort(library::begin(range), library::end(range), by_keys<Less, Key>{less, key});
    return library::end(range);
  }
};

struct ranges_stable_sort {
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
  auto operator()(Range&& range, Less less = {}, Key key = {}) const {
    library::stable_sort(library::begin(range), library::end(range), by_keys<Less, Key>{less, key});
    return library::end(range);
  }
};

struct ranges_nth_element {
  template <std::ranges::range Range, class In, class Less = by_less, class Key = identity>
  auto operator()(Range&& range, In nth, Less less = {}, Key key = {}) const {
    library::nth_element(library::begin(range), nth, library::end(range), by_keys<Less, Key>{less, key});
    return library::end(range);
  }
};

}  // namespace detail

namespace ranges {

inline constexpr detail::ranges_for_each for_each{};
inline constexpr detail::ranges_fill fill{};
inline constexpr detail::ranges_generate generate{};
inline constexpr detail::ranges_copy copy{};
inline constexpr detail::ranges_transform transform{};
inline constexpr detail::ranges_reverse reverse{};
inline constexpr detail::ranges_sort sort{};
inline constexpr detail::ranges_stable_sort stable_sort{};
inline constexpr detail::ranges_nth_element nth_element{};

}  // namespace ranges
}  // namespace sheen::generator::library
