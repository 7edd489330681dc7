// The free functions of <iterator>.
#pragma once

#include <sheen/generator/library/reverse_iterator.hpp>

#include <cstddef>
#include <type_traits>

namespace sheen::generator::library {

template <class T, std::size_t N> T* begin(T (&elements)[N]) { return elements; }
template <class T, std::size_t N> T* end(T (&elements)[N]) { return elements + int(N); }
template <class T, std::size_t N> T* data(T (&elements)[N]) { return elements; }
template <class T, std::size_t N> constexpr std::size_t size(const T (&)[N]) { return N; }
template <class T, std::size_t N> constexpr std::ptrdiff_t ssize(const T (&)[N]) { return N; }
template <class T, std::size_t N> constexpr bool empty(const T (&)[N]) { return false; }

namespace detail {

template <class T>
concept class_type = std::is_class_v<std::remove_reference_t<T>>;

}  // namespace detail

template <detail::class_type Range> auto begin(Range& range) { return range.begin(); }
template <detail::class_type Range> auto end(Range& range) { return range.end(); }
template <detail::class_type Range> auto data(Range& range) { return range.data(); }
template <detail::class_type Range> constexpr auto size(const Range& range) { return range.size(); }
template <detail::class_type Range> constexpr std::ptrdiff_t ssize(const Range& range) { return range.size(); }
template <detail::class_type Range> constexpr auto empty(const Range& range) { return range.empty(); }
template <class Range> auto cbegin(const Range& range) { return library::begin(range); }
template <class Range> auto cend(const Range& range) { return library::end(range); }

template <detail::contiguous In> std::ptrdiff_t distance(In first, In last) { return last - first; }
template <class T> std::ptrdiff_t distance(reverse_iterator<T> first, reverse_iterator<T> last) { return last - first; }
template <detail::contiguous In, class Count> void advance(In& at, Count count) { at += static_cast<int>(count); }
template <detail::contiguous In, class Count = int> In next(In at, Count count = 1) {
  return at + static_cast<int>(count);
}
template <detail::contiguous In, class Count = int> In prev(In at, Count count = 1) {
  return at - static_cast<int>(count);
}

}  // namespace sheen::generator::library
