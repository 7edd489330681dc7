#include "cpu/slabs.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <utility>

#include <sheen/abi/vector_program.hpp>
#include <sheen/detail/runtime/untyped_array.hpp>

#include "runtime/memory/borders.hpp"

namespace sheen::detail::cpu {
namespace {

std::ptrdiff_t rounded_up(std::ptrdiff_t count, std::ptrdiff_t step) { return (count + step - 1) / step * step; }

/// The fewest elements that fill whole cache lines.
std::ptrdiff_t line_length(std::size_t unit) {
  return static_cast<std::ptrdiff_t>(host_alignment / std::gcd(host_alignment, unit));
}

}  // namespace

host_position by_slabs(const int* lengths, int rank, int missing) {
  return {.z = lengths[0], .y = rank > 2 ? lengths[1] : missing, .x = lengths[rank - 1]};
}

// The end of one row and the start of the next share the gap between them.
slab_layout::slab_layout(const launch_argument& input)
    : extents(by_slabs(input.extents.extents, input.extents.rank, 1)),
      radius(by_slabs(input.read.window.radius, input.extents.rank, 0)),
      edge(input.read.window.edge),
      element_size(input.element_size),
      unit(input.read.plane_unit != 0 ? input.read.plane_unit : element_size),
      margin(rounded_up(radius.x, line_length(unit))),
      pitch(rounded_up(
          std::max<std::ptrdiff_t>(rounded_up(extents.x, vector_abi::lane_limit), extents.x + (2 * radius.x)),
          line_length(unit))),
      plane_length((pitch * (extents.y + (2 * std::ptrdiff_t{radius.y}))) + (2 * margin)),
      capacity((2 * radius.z) + 1) {
  if (unit != element_size) plane_length = static_cast<std::ptrdiff_t>(kernel_abi::plane_length(plane_length));
}

std::ptrdiff_t slab_layout::offset_of(int y, int x, std::size_t field) const {
  const std::ptrdiff_t element = ((y + radius.y) * pitch) + margin + x;
  return static_cast<std::ptrdiff_t>((element * unit) + (field * (unit == element_size ? 1 : plane_length)));
}

// The lanes past the end of a row compute too, and would be slow on subnormal leftovers.
slabs::slabs(const slab_layout& form) : form_(form), memory_(form.size()) {
  if (form.extents.x % vector_abi::lane_limit != 0) std::memset(memory_.data(), 0, memory_.capacity());
  for (int slab = 0; slab < 2 * form.capacity; ++slab)
    offsets_.push_back(static_cast<int>(slab % form.capacity * slab_size() / form.unit));
}

int slabs::centre_on(int slab) {
  const int first = slab - form_.radius.z;
  const int last = slab + form_.radius.z + 1;
  if (first < first_ || first >= last_) lowest_ = last_ = first;
  if (first - lowest_ >= form_.capacity) lowest_ += form_.capacity;
  first_ = first;
  return std::exchange(last_, last);
}

void slabs::copy_column(std::byte* start, int to, int from) const {
  const std::size_t unit = form_.unit;
  const std::size_t planes = unit == form_.element_size ? 1 : form_.element_size / unit;
  const std::size_t row_size = form_.pitch * unit, plane_size = form_.plane_length * unit;
  const std::ptrdiff_t distance = (from - to) * static_cast<std::ptrdiff_t>(unit);
  std::byte* const first = start + form_.offset_of(0, to, 0);
  const auto copy = [=, rows = form_.extents.y](auto size) {
    for (int y = 0; y < rows; ++y) {
      for (std::size_t plane = 0; plane < planes; ++plane) {
        std::byte* const target = first + (y * row_size) + (plane * plane_size);
        from == outside ? std::memset(target, 0, size) : std::memcpy(target, target + distance, size);
      }
    }
  };
  // A call for each scalar would take as long as a short row.
  switch (unit) {
    case 1: return copy(std::integral_constant<std::size_t, 1>());
    case 4: return copy(std::integral_constant<std::size_t, 4>());
    case 8: return copy(std::integral_constant<std::size_t, 8>());
    default: return copy(unit);
  }
}

void slabs::fill_borders(int slab) const {
  std::byte* const start = start_of(slab);
  const host_position extents = form_.extents;
  for (int distance = 1; distance <= form_.radius.x; ++distance) {
    for (const int x : {-distance, extents.x - 1 + distance})
      copy_column(start, x, static_cast<int>(source_of(x, extents.x, form_.edge)));
  }
  const int length = extents.x + (2 * form_.radius.x);
  for (int distance = 1; distance <= form_.radius.y; ++distance) {
    for (const int y : {-distance, extents.y - 1 + distance}) {
      const target_run line = row_at(start, y) + -form_.radius.x;
      const auto source = static_cast<int>(source_of(y, extents.y, form_.edge));
      source == outside ? clear_elements(line, length)
                        : copy_elements(line, (row_at(start, source) + -form_.radius.x).readable(), length);
    }
  }
}

void slabs::fill_beyond(int slab) const {
  const auto source = static_cast<int>(source_of(slab, form_.extents.z, form_.edge));
  source == outside ? std::memset(start_of(slab), 0, slab_size())
                    : std::memcpy(start_of(slab), start_of(source), slab_size());
}

}  // namespace sheen::detail::cpu
