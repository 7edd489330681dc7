// The few slabs of an array that a window has in view, with their borders filled in. A slab is what lies at one
// position of the slowest axis: a row of an image, or a layer of a volume.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/launch.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/planes.hpp"

namespace sheen::detail::cpu {

/// Lengths along the slabs (z), along the rows of a slab (y) and along a row (x), for ranks 2 and 3.
host_position by_slabs(const int* lengths, int rank, int missing);

struct slab_layout {
  /// As the kernel reads that input.
  explicit slab_layout(const launch_argument& input);

  [[nodiscard]] std::size_t size() const { return capacity * plane_length * element_size; }

  /// From the start of a slab to the scalar at byte `field` of an element.
  [[nodiscard]] std::ptrdiff_t offset_of(int y, int x, std::size_t field) const;

  host_position extents, radius;
  kernel_abi::border edge;
  std::size_t element_size, unit;
  std::ptrdiff_t margin, pitch, plane_length;  ///< In elements: before a row, of a row, and of a slab.

  int capacity;  ///< In slabs, which form a ring.
};

/// Slabs are numbered on past either end of the array.
class slabs {
 public:
  explicit slabs(const slab_layout& form);

  [[nodiscard]] const slab_layout& form() const { return form_; }

  /// Brings the neighbours of a slab into view, and gives the first of them that is still to be filled.
  int centre_on(int slab);

  [[nodiscard]] std::byte* start_of(int slab) const {
    const int slot = slab - lowest_;
    return memory_.data() + ((slot < form_.capacity ? slot : slot - form_.capacity) * slab_size());
  }

  /// It may be written up to the next multiple of `lane_limit`, until the slab's borders are filled.
  [[nodiscard]] target_run row(int slab, int y) const { return row_at(start_of(slab), y); }

  /// For a kernel: the first neighbour of a row's first element in the first slab, and the offsets of those in view.
  [[nodiscard]] source_run corner() const {
    return (row_at(memory_.data(), -form_.radius.y) + -form_.radius.x).readable();
  }
  [[nodiscard]] const int* offsets() const { return &offsets_[first_ - lowest_]; }

  /// Of a slab whose rows are filled.
  void fill_borders(int slab) const;

  /// Fills a slab that lies beyond the array from one that is in view.
  void fill_beyond(int slab) const;

 private:
  [[nodiscard]] std::size_t slab_size() const { return form_.plane_length * form_.element_size; }
  void copy_column(std::byte* start, int to, int from) const;
  [[nodiscard]] target_run row_at(std::byte* start, int y) const {
    const target_run first{start, form_.element_size, form_.unit, static_cast<std::size_t>(form_.plane_length)};
    return first + (((y + form_.radius.y) * form_.pitch) + form_.margin);
  }

  slab_layout form_;
  host_block memory_;
  std::vector<int> offsets_;  ///< In units, twice round the ring.
  int first_ = 0, last_ = 0;  ///< In view.
  int lowest_ = 0;            ///< The slab that is, or last was, at the start of the memory.
};

}  // namespace sheen::detail::cpu
