// Where a run of output elements finds its input: in the array itself, or in a copy that has the border filled in.
#pragma once

#include <cstddef>
#include <optional>

#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/planes.hpp"

namespace sheen::detail {

/// The first element of a run, and the distances in elements to its neighbours along z and y.
struct located_run {
  source_run centre;
  std::ptrdiff_t plane_stride, row_stride;
};

/// An input that is read by position: as elements, which is as a window with no radius, or through a window.
class neighbourhood {
 public:
  explicit neighbourhood(const launch_argument& input);

  [[nodiscard]] const source_run& elements() const { return data_; }
  [[nodiscard]] const host_position& radius() const { return radius_; }
  [[nodiscard]] const host_position& extents() const { return extents_; }

  /// Of `count` elements from `first` on, in each of some rows. Any `overrun` more can be read too. `scratch` grows if
  /// a copy is needed.
  located_run locate(host_position first, int count, int overrun, std::optional<host_block>& scratch,
                     int rows = 1) const;

 private:
  void copy_row(target_run to, const source_run& row, std::ptrdiff_t first, std::ptrdiff_t last) const;

  source_run data_;
  host_position extents_;
  host_position radius_;
  kernel_abi::border edge_;
};

}  // namespace sheen::detail
