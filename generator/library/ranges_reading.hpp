// The algorithms of std::ranges that read a whole range.
#pragma once

#include <sheen/generator/library/bisection.hpp>
#include <sheen/generator/library/range_comparison.hpp>
#include <sheen/generator/library/ranges_basics.hpp>
#include <sheen/generator/library/searching.hpp>

namespace sheen::generator::library {

namespace detail {

struct ranges_find_if {
  template <std::ranges::range Range, class Test, class Key = identity>
  auto operator()(Range&& range, Test test, Key key = {}) const {
    return library::find_if(library::begin(range), library::end(range), of_key<Test, Key>{test, key});
  }
};

struct ranges_find_if_not {
  template <std::ranges::range Range, class Test, class Key = identity>
  auto operator()(Range&& range, Test test, Key key = {}) const {
    return library::find_if_not(library::begin(range), library::end(range), of_key<Test, Key>{test, key});
  }
};

struct ranges_count_if {
  template <std::ranges::range Range, class Test, class Key = identity>
  auto operator()(Range&& range, Test test, Key key = {}) const {
    return library::count_if(library::begin(range), library::end(range), of_key<Test, Key>{test, key});
  }
};

struct ranges_all_of {
  template <std::ranges::range Range, class Test, class Key = identity>
  bool operator()(Range&& range, Test test, Key key = {}) const {
    return library::all_of(library::begin(range), library::end(range), of_key<Test, Key>{test, key});
  }
};

struct ranges_any_of {
  template <std::ranges::range Range, class Test, class Key = identity>
  bool operator()(Range&& range, Test test, Key key = {}) const {
    return library::any_of(library::begin(range), library::end(range), of_key<Test, Key>{test, key});
  }
};

struct ranges_none_of {
  template <std::ranges::range Range, class Test, class Key = identity>
  bool operator()(Range&& range, Test test, Key key = {}) const {
    return library::none_of(library::begin(range), library::end(range), of_key<Test, Key>{test, key});
  }
};

struct ranges_find {
  template <std::ranges::range Range, class T, class Key = identity>
  auto operator()(Range&& range, const T& value, Key key = {}) const {
    return library::find_if(library::begin(range), library::end(range),
                            [&](auto& element) { return key(element) == value; });
  }
};

struct ranges_count {
  template <std::ranges::range Range, class T, class Key = identity>
  auto operator()(Range&& range, const T& value, Key key = {}) const {
    return library::count_if(library::begin(range), library::end(range),
                             [&](auto& element) { return key(element) == value; });
  }
};

struct ranges_contains {
  template <std::ranges::range Range, class T, class Key = identity>
  bool operator()(Range&& range, const T& value, Key key = {}) const {
    return ranges_find{}(range, value, key) != library::end(range);
  }
};

struct ranges_equal {
  template <std::ranges::range A, std::ranges::range B, class Same = by_equality>
  bool operator()(A&& a, B&& b, Same same = {}) const {
    return library::equal(library::begin(a), library::end(a), library::begin(b), library::end(b), same);
  }
};

struct ranges_is_sorted {
  template <std::ranges::range Range, class Less = by_less, class Key = identity>
  bool operator()(Range&& range, Less less = {}, Key key = {}) const {
    return library::is_sorted(library::begin(range), library::end(range), by_keys<Less, Key>{less, key});
  }
};

struct ranges_lower_bound {
  template <std::ranges::range Range, class T, class Less = by_less, class Key = identity>
  auto operator()(Range&& range, const T& value, Less less = {}, Key key = {}) const {
    return library::partition_point(library::begin(range), library::end(range),
                                    [&](auto& element) { return less(key(element), value); });
  }
};

struct ranges_upper_bound {
  template <std::ranges::range Range, class T, class Less = by_less, class Key = identity>
  auto operator()(Range&& range, const T& value, Less less = {}, Key key = {}) const {
    return library::partition_point(library::begin(range), library::end(range),
                                    [&](auto& element) { return !less(value, key(element)); });
  }
};

struct ranges_binary_search {
  template <std::ranges::range Range, class T, class Less = by_less, class Key = identity>
  bool operator()(Range&& range, const T& value, Less less = {}, Key key = {}) const {
    auto found = ranges_lower_bound{}(range, value, less, key);
    return found != library::end(range) && !less(value, key(*found));
  }
};

/// The result has the type of the first step's, which may be wider than that of `start`.
struct ranges_fold_left {
  template <std::ranges::range Range, class T, class Add> auto operator()(Range&& range, T start, Add add) const {
    auto first = library::begin(range), last = library::end(range);
    using result = std::decay_t<decltype(add(static_cast<T&&>(start), *first))>;
    if (first == last) return result(static_cast<T&&>(start));
    result sum = add(static_cast<T&&>(start), *first);
    while (++first != last) sum = add(static_cast<result&&>(sum), *first);
    return sum;
  }
};

}  // namespace detail

namespace ranges {

inline constexpr detail::ranges_find_if find_if{};
inline constexpr detail::ranges_find_if_not find_if_not{};
inline constexpr detail::ranges_count_if count_if{};
inline constexpr detail::ranges_all_of all_of{};
inline constexpr detail::ranges_any_of any_of{};
inline constexpr detail::ranges_none_of none_of{};
inline constexpr detail::ranges_find find{};
inline constexpr detail::ranges_count count{};
inline constexpr detail::ranges_contains contains{};
inline constexpr detail::ranges_equal equal{};
inline constexpr detail::ranges_is_sorted is_sorted{};
inline constexpr detail::ranges_lower_bound lower_bound{};
inline constexpr detail::ranges_upper_bound upper_bound{};
inline constexpr detail::ranges_binary_search binary_search{};
inline constexpr detail::ranges_fold_left fold_left{};

}  // namespace ranges
}  // namespace sheen::generator::library
