// Iterators that stand for pointers. The algorithms that jump about a range work on those pointers.
#pragma once

#include <iterator>
#include <type_traits>

namespace sheen::generator::library::detail {

template <class In>
concept contiguous =
    std::is_pointer_v<In> || std::is_same_v<typename In::iterator_concept, std::contiguous_iterator_tag>;

template <class T> T* unwrap(T* at) { return at; }
template <class In> auto* unwrap(In at) { return at.operator->(); }

/// An iterator that is a class, and whose elements a span of `T` can view.
template <class In, class T>
concept wraps = std::is_class_v<In> && contiguous<In> &&
                std::is_convertible_v<std::remove_reference_t<std::iter_reference_t<In>> (*)[], T (*)[]>;

/// What an iterator can be moved by. Templates take it, so that an `int` needs no 64-bit integers.
template <class Count>
concept offset = std::is_convertible_v<Count, std::ptrdiff_t>;

}  // namespace sheen::generator::library::detail
