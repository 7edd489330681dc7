// Converts between a host function's typed items and the run time's untyped ones.
#pragma once

#include <meta>
#include <type_traits>
#include <utility>

#include <sheen/array.hpp>
#include <sheen/detail/runtime/recipe.hpp>
#include <sheen/detail/steps/steps.hpp>

namespace sheen::detail {

template <class T> inline constexpr item_facts item_facts_of{};
template <class T, int Rank> inline constexpr item_facts item_facts_of<array<T, Rank>>{std::meta::dealias(^^T), Rank};
template <class T, int Rank, class Tag> inline constexpr item_facts item_facts_of<std::pair<array<T, Rank>, Tag>>{
    std::is_object_v<Tag> ? std::meta::dealias(^^T) : std::meta::info{}, Rank, std::meta::dealias(^^Tag)};

consteval item_facts item_of(std::meta::info type) {
  return std::meta::extract<item_facts>(std::meta::substitute(^^item_facts_of, {
                                                                                   std::meta::remove_cvref(type)}));
}

template <class Range> struct yielded {
  using type = void;
};
template <std::ranges::input_range Range> struct yielded<Range> {
  using type = std::ranges::range_value_t<Range>;
};
template <class Range> using yielded_type = yielded<Range>::type;

/// The items in the range that a source returns.
consteval item_facts items_of_source(std::meta::info function) {
  return item_of(std::meta::substitute(^^yielded_type, {
                                                           std::meta::return_type_of(function)}));
}

/// Takes what a function asks for. A tag that it does not ask for stays, and so passes it by.
template <class Item> Item take(item& current) {
  if constexpr (is_array<Item>) {
    return access::wrap<Item>(std::move(current.data));
  } else {
    const box tag = std::move(current.tag);
    return Item(take<typename Item::first_type>(current), std::move(*static_cast<Item::second_type*>(tag.get())));
  }
}

template <class Item> void put(item& current, Item value) {
  if constexpr (is_array<Item>) {
    current.data = access::unwrap(std::move(value));
  } else {
    put(current, std::move(value.first));
    current.tag = box::of(std::move(value.second));
  }
}

}  // namespace sheen::detail
