// Runs the device library as host code. A file of test functions is included a second time inside `mirrored`, where
// `std::f` names the device's f, as it does for the generator.
#pragma once

#include <sheen/generator/library/library.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <mdspan>

// The generator gives a mirror the standard library's types as arguments, and here it gets other mirrors.
template <class A, class B>
inline constexpr bool sheen::generator::library::detail::is_plain<sheen::generator::library::pair<A, B>> =
    is_plain<A> && is_plain<B>;

namespace mirrored::std {

using namespace sheen::generator::library;

using ::std::dims, ::std::dynamic_extent, ::std::layout_left, ::std::numeric_limits, ::std::size_t;
using ::std::int8_t, ::std::int16_t, ::std::int64_t, ::std::uint8_t, ::std::uint16_t, ::std::uint32_t, ::std::uint64_t;

}  // namespace mirrored::std
