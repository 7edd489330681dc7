// Where a run of output elements finds its input: in the array itself, or in a copy that has the border filled in.
#pragma once

#include <cstddef>
#include <optional>

#include <sheen/detail/runtime/operation.hpp>

#include "runtime/backend.hpp"
#include "runtime/memory/host_memory.hpp"

namespace sheen::detail::host {

/// An input that is read by position: as elements, which is as a window with no radius, or through a window.
class neighbourhood {
 public:
  neighbourhood(const launch_argument& input, const std::byte* data);

  [[nodiscard]] const host_position& radius() const { return radius_; }
  [[nodiscard]] const host_position& extents() const { return extents_; }

  /// Points `argument` at `count` elements from `first` on. `scratch` grows if a copy is needed.
  void locate(host_argument& argument, host_position first, int count, std::optional<host_block>& scratch) const;

 private:
  void copy_row(std::byte* to, const std::byte* row, std::ptrdiff_t first, std::ptrdiff_t last) const;

  const std::byte* data_;
  std::ptrdiff_t element_size_;
  host_position extents_;
  host_position radius_;
  kernel_abi::border edge_;
};

}  // namespace sheen::detail::host
