// Loads and stores of several elements as one instruction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <sheen/detail/primitives.hpp>

namespace sheen {

namespace primitives {

template <class Block, class T> bool starts_block(const T* first) {
  static_assert(sizeof(Block) == 4 || sizeof(Block) == 8 || sizeof(Block) == 16,
                "sheen: an aligned load or store moves 4, 8 or 16 bytes");
  return reinterpret_cast<std::uintptr_t>(first) % sizeof(Block) == 0;
}

}  // namespace primitives

/// `Count` elements, which fill 4, 8 or 16 bytes and start at a multiple of that. An array's first element always does.
template <std::size_t Count, class T> std::array<T, Count> load_aligned(const T* first) {
  if constexpr (primitives::on_device) {
    return primitives::load_block<std::array<T, Count>>(first);
  } else {
    contract_assert((primitives::starts_block<std::array<T, Count>>(first)));
    std::array<T, Count> values;
    for (std::size_t i = 0; i < Count; ++i) values[i] = first[i];
    return values;
  }
}

template <class T, std::size_t Count> void store_aligned(T* first, const std::array<T, Count>& values) {
  if constexpr (primitives::on_device) {
    primitives::store_block(first, values);
  } else {
    contract_assert((primitives::starts_block<std::array<T, Count>>(first)));
    for (std::size_t i = 0; i < Count; ++i) first[i] = values[i];
  }
}

}  // namespace sheen
