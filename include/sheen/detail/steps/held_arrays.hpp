// Finds the arrays in an argument or a function object.
#pragma once

#include <algorithm>
#include <cstddef>
#include <meta>
#include <utility>
#include <vector>

#include <sheen/detail/runtime/value_parts.hpp>
#include <sheen/detail/steps/element_layout.hpp>
#include <sheen/detail/steps/signature.hpp>

namespace sheen::detail {

template <class T> inline constexpr bool has_arrays = !plain_data<T> && holds_arrays(^^T);

struct value_piece {
  std::size_t offset;
  std::meta::info type;
};

/// Adds the arrays, and the largest parts that have none.
consteval void list_pieces(std::meta::info type, std::size_t offset, std::vector<value_piece>& found) {
  type = std::meta::remove_cv(type);
  if (is_instance(type, ^^array) || !holds_arrays(type)) {
    if (!std::meta::is_empty_type(type)) found.push_back({offset, type});
  } else if (std::meta::is_array_type(type)) {
    const std::meta::info element = std::meta::remove_extent(type);
    for (std::size_t at = 0; at < std::meta::size_of(type); at += std::meta::size_of(element))
      list_pieces(element, offset + at, found);
  } else {
    for (const std::meta::info part : generator::subobjects_in(type))
      list_pieces(std::meta::type_of(part), offset + static_cast<std::size_t>(std::meta::offset_of(part).bytes), found);
  }
}

template <class T> struct pieces_of {
  static constexpr std::size_t array_size = sizeof(array<char>);

  static consteval std::vector<value_piece> all(bool are_arrays) {
    std::vector<value_piece> found;
    list_pieces(^^T, 0, found);
    std::erase_if(found, [&](const value_piece& each) { return is_instance(each.type, ^^array) != are_arrays; });
    std::ranges::sort(found, {}, &value_piece::offset);
    return found;
  }

  static constexpr std::size_t array_count = all(true).size(), other_count = all(false).size();
  static constexpr std::size_t packed_size = sizeof(T) - (array_count * array_size);

  template <std::size_t Which> using array_type = [:all(true)[Which].type:];
  template <std::size_t Which> static constexpr std::size_t array_offset = all(true)[Which].offset;

  static constexpr auto others = [] consteval {
    std::array<held_bytes, other_count> made{};
    for (std::size_t at = 0; const value_piece& each : all(false)) {
      made[at] = {each.offset, each.offset, std::meta::size_of(each.type)};
      for (const value_piece& held : all(true)) made[at].packed_offset -= held.offset < each.offset ? array_size : 0;
      ++at;
    }
    return made;
  }();

  static constexpr auto arrays = []<std::size_t... Which>(std::index_sequence<Which...>) {
    return std::array{held_array{array_offset<Which>, layout_of<typename array_type<Which>::value_type>.fields}...};
  }(std::make_index_sequence<array_count>());
};

/// Hidden, like the layouts.
template <class T> [[gnu::visibility("hidden")]] inline constexpr value_parts parts_of_value{
    pieces_of<T>::arrays, pieces_of<T>::others, pieces_of<T>::packed_size};

/// How many of a kernel's parameters a bound argument or a function object takes.
template <class T> consteval int width_of() {
  if constexpr (facts_of<T>.is_view() || !has_arrays<T>)
    return 1;
  else
    return static_cast<int>(pieces_of<T>::array_count) + (pieces_of<T>::packed_size > 0 ? 1 : 0);
}

}  // namespace sheen::detail
