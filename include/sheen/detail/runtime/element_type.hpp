// What the run time knows of the type of an array's elements.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheen::detail {

enum class field_kind : std::uint8_t { record, array, unsigned_integer, signed_integer, floating };

/// A part of an element. The entries of a record's members, or of an array's first element, follow its own.
struct element_field {
  const char* name = nullptr;
  std::uint64_t first_bit = 0;  ///< Within its record.
  std::uint64_t bits = 0;
  field_kind kind = field_kind::record;
  bool is_complex = false;    ///< A record of a real and an imaginary part.
  std::uint32_t entries = 1;  ///< This one, and those of its parts.
};

struct element_type {
  std::size_t size = 0;
  const element_field* fields = nullptr;
};

}  // namespace sheen::detail
