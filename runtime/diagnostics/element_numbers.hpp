// The numbers in an element, as `element_field`s describe them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <sheen/detail/runtime/operation.hpp>

namespace sheen::detail {

struct element_number {
  std::string path;  ///< As in ".colour[2]". Empty if the element is the number.
  std::uint64_t first_bit;
  int bits;
  field_kind kind;
  int to_other_part = 0;  ///< In a list, from one part of a complex number to the other.

  [[nodiscard]] bool floating() const { return kind == field_kind::floating; }

  /// Its bits in an element, with the sign of an integer extended.
  [[nodiscard]] std::uint64_t read(const std::byte* element) const;

  [[nodiscard]] double value(std::uint64_t word) const;
  [[nodiscard]] std::string text(std::uint64_t word) const;

  /// Of a floating-point number: one unit in the last place of 1, and the smallest that is not subnormal.
  [[nodiscard]] double epsilon() const;
  [[nodiscard]] double smallest_normal() const;
};

/// Leaves out unions, whose active member is unknown.
std::vector<element_number> numbers_of(const element_field& element);

}  // namespace sheen::detail
