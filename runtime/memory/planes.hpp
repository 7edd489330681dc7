// The elements of an array in host memory, whether they are packed or laid out field by field.
#pragma once

#include <cstddef>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

#include "runtime/launch.hpp"

namespace sheen::detail {

/// The bytes of an array.
inline std::size_t stored_size(std::size_t count, std::size_t element_size, std::size_t plane_unit) {
  return (plane_unit != 0 ? kernel_abi::plane_length(count) : count) * element_size;
}

/// An element and those after it. Packed elements are one plane, whose unit is their size.
template <class Byte> struct element_run {
  Byte* data;
  std::size_t element_size, unit;
  std::size_t plane_length;

  /// Of a whole array.
  static element_run of(Byte* data, std::size_t count, std::size_t element_size, std::size_t plane_unit) {
    return {data, element_size, plane_unit != 0 ? plane_unit : element_size, kernel_abi::plane_length(count)};
  }

  [[nodiscard]] element_run operator+(std::ptrdiff_t elements) const {
    return {data + (elements * static_cast<std::ptrdiff_t>(unit)), element_size, unit, plane_length};
  }

  /// The scalar at a byte of the element.
  [[nodiscard]] Byte* field(std::size_t offset) const {
    return data + (unit == element_size ? offset : offset * plane_length);
  }

  [[nodiscard]] element_run<const std::byte> readable() const { return {data, element_size, unit, plane_length}; }
};

using source_run = element_run<const std::byte>;
using target_run = element_run<std::byte>;

/// The host must be able to see it.
source_run elements_of(const launch_argument& array);

void copy_elements(const target_run& to, const source_run& from, std::size_t count);
void clear_elements(const target_run& to, std::size_t count);

/// Such an array with this layout, which is a copy unless it has that already.
launch_argument with_plane_unit(launch_argument array, std::size_t plane_unit);

/// The arguments of a launch, as a host loop takes them.
std::vector<launch_argument> packed_arguments(const launch& work);

/// The same, as its module does.
std::vector<launch_argument> planned_arguments_of(const launch& work);

}  // namespace sheen::detail
