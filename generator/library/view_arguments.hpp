// What a view over a range may ask its function about.
#pragma once

#include <span>
#include <type_traits>

namespace sheen::generator::library {

namespace detail {

/// A view that refers to its range does not pass its constness on.
template <class Range> using in_const_view =
    std::conditional_t<std::is_lvalue_reference_v<Range> && !std::ranges::view<std::remove_cvref_t<Range>>, Range,
                       const std::remove_reference_t<Range>>;

}  // namespace detail

template <std::ranges::range Range> using view_arguments = void(
    std::ranges::range_reference_t<Range>&&,
    std::ranges::range_reference_t<
        std::conditional_t<std::ranges::range<detail::in_const_view<Range>>, detail::in_const_view<Range>, Range>>&&,
    std::ranges::range_value_t<Range>&);

}  // namespace sheen::generator::library
