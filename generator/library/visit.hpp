// `std::visit`, as a test for each alternative. The standard library's own goes through a table of functions.
#pragma once

#include <cstddef>
#include <type_traits>
#include <variant>

namespace sheen::generator::library {

namespace detail {

template <std::size_t Index, class Visitor, class Variant>
decltype(auto) visit_from(Visitor&& visitor, Variant&& given) {
  if constexpr (Index + 1 < std::variant_size_v<std::remove_cvref_t<Variant>>) {
    if (given.index() != Index)
      return visit_from<Index + 1>(static_cast<Visitor&&>(visitor), static_cast<Variant&&>(given));
  }
  using held = decltype(std::get<Index>(static_cast<Variant&&>(given)));
  return static_cast<Visitor&&>(visitor)(static_cast<held>(*std::get_if<Index>(&given)));
}

template <std::size_t Index, bool PassesIndex, class Visitor, class Variant>
void visit_storage(Visitor& visitor, Variant&& given) {
  if constexpr (Index + 1 < std::variant_size_v<std::remove_cvref_t<Variant>>) {
    if (given.index() != Index) return visit_storage<Index + 1, PassesIndex>(visitor, static_cast<Variant&&>(given));
  }
  if constexpr (PassesIndex)
    visitor(std::__detail::__variant::__get<Index>(static_cast<Variant&&>(given)),
            std::integral_constant<std::size_t, Index>{});
  else
    visitor(std::__detail::__variant::__get<Index>(static_cast<Variant&&>(given)));
}

template <class... T> std::variant<T...>& as_variant(std::variant<T...>& given) { return given; }
template <class... T> const std::variant<T...>& as_variant(const std::variant<T...>& given) { return given; }
template <class... T> std::variant<T...>&& as_variant(std::variant<T...>&& given) {
  return static_cast<std::variant<T...>&&>(given);
}

}  // namespace detail

/// How libstdc++ copies, compares, swaps and destroys a variant.
template <class Result, class Visitor, class Variant>
void __do_visit(Visitor&& visitor, Variant&& given) {  // NOLINT(bugprone-reserved-identifier)
  constexpr bool passes_index = std::is_same_v<Result, std::__detail::__variant::__variant_idx_cookie>;
  detail::visit_storage<0, passes_index>(visitor, static_cast<Variant&&>(given));
}

template <class Visitor, class First, class... Rest>
decltype(auto) visit(Visitor&& visitor, First&& first, Rest&&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return detail::visit_from<0>(static_cast<Visitor&&>(visitor), detail::as_variant(static_cast<First&&>(first)));
  } else {
    const auto with_first = [&](auto&& held) -> decltype(auto) {
      const auto with_rest = [&](auto&&... others) -> decltype(auto) {
        return static_cast<Visitor&&>(visitor)(static_cast<decltype(held)>(held),
                                               static_cast<decltype(others)>(others)...);
      };
      return library::visit(with_rest, static_cast<Rest&&>(rest)...);
    };
    return library::visit(with_first, static_cast<First&&>(first));
  }
}

}  // namespace sheen::generator::library
