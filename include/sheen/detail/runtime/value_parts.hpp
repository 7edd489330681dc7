// An argument or a function object that has arrays in it. A kernel takes each of those as a parameter, and then the
// other bytes, closed up.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <sheen/detail/runtime/element_type.hpp>
#include <sheen/detail/runtime/untyped_array.hpp>

namespace sheen::detail {

struct held_array {
  std::size_t offset;
  const element_field* layout;  ///< Of an element.

  [[nodiscard]] const untyped_array& in(const void* object) const {
    return *reinterpret_cast<const untyped_array*>(static_cast<const std::byte*>(object) + offset);
  }
};

struct held_bytes {
  std::size_t offset, packed_offset, size;
};

struct value_parts {
  std::span<const held_array> arrays;  ///< By their offsets.
  std::span<const held_bytes> others;
  std::size_t packed_size = 0;

  /// With zeros between the members.
  [[nodiscard]] std::vector<std::byte> packed(const void* object) const;
};

}  // namespace sheen::detail
