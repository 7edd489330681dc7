// The predicates of the checked mode. Outside it, a device does not read the contracts of its library.
#pragma once

#include <type_traits>

namespace sheen::generator::library::detail {

/// Whether `0 <= index && index < size`, with no 64-bit integers unless the index is one.
template <class Index> bool is_below(Index index, int size) {
  if constexpr (std::is_integral_v<Index> && sizeof(Index) == 8)
    return static_cast<unsigned long>(index) < static_cast<unsigned>(size);
  else
    return static_cast<unsigned>(static_cast<int>(index)) < static_cast<unsigned>(size);
}

/// For `at`, which checks in every mode.
template <class Index> int checked_index(Index index, int size) {
  if (!is_below(index, size)) __builtin_trap();
  return static_cast<int>(index);
}

}  // namespace sheen::generator::library::detail
