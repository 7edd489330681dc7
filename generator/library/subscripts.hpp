// The checks of subscripts. An index takes 64-bit integers only if it has that many bits itself.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sheen/generator/marks.hpp>

namespace sheen::generator::library::detail {

template <class Index> using index_type =
    std::conditional_t<std::is_integral_v<Index> && sizeof(Index) == 8, std::int64_t, int>;

/// A violation unless `0 <= index && index < size`.
[[= intrinsic::subscript]] inline int subscript(int index, int /*size*/) { return index; }
[[= intrinsic::subscript]] inline int subscript(std::int64_t index, int /*size*/) { return static_cast<int>(index); }

/// For `at`, which checks even in unchecked code.
template <class Index> int checked_index(Index index, int size) {
  using bits = std::make_unsigned_t<index_type<Index>>;
  if (static_cast<bits>(static_cast<index_type<Index>>(index)) >= static_cast<unsigned>(size)) __builtin_trap();
  return static_cast<int>(index);
}

}  // namespace sheen::generator::library::detail
