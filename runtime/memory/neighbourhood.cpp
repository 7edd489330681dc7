#include "runtime/memory/neighbourhood.hpp"

#include <algorithm>
#include <string>

#include <sheen/error.hpp>

#include "runtime/memory/borders.hpp"

namespace sheen::detail {
namespace {

bool inside(std::ptrdiff_t first, std::ptrdiff_t count, int radius, int extent) {
  return first >= radius && first + count + radius <= extent;
}

}  // namespace

void throw_outside_window(int offset, int radius) {
  throw error("sheen: a window of radius " + std::to_string(radius) + " is read at offset " + std::to_string(offset));
}

neighbourhood::neighbourhood(const launch_argument& input)
    : data_(elements_of(input)),
      extents_(three_axes(input.extents.extents, input.extents.rank, 1)),
      radius_(three_axes(input.read.window.radius, input.read.window.rank, 0)),
      edge_(input.read.window.edge) {}

located_run neighbourhood::locate(host_position first, int count, int overrun, std::optional<host_block>& scratch,
                                  int rows) const {
  const auto row = [this](std::ptrdiff_t z, std::ptrdiff_t y) { return ((z * extents_.y) + y) * extents_.x; };
  if (inside(first.x, count, radius_.x, extents_.x) && inside(first.y, rows, radius_.y, extents_.y) &&
      inside(first.z, 1, radius_.z, extents_.z) &&
      row(first.z + radius_.z, first.y + rows - 1 + radius_.y) + first.x + radius_.x + count + overrun <=
          row(extents_.z, 0))
    return {.centre = data_ + (row(first.z, first.y) + first.x), .plane_stride = row(1, 0), .row_stride = extents_.x};

  const std::ptrdiff_t row_stride = count + (2 * std::ptrdiff_t{radius_.x});
  const std::ptrdiff_t plane_stride = row_stride * ((2 * radius_.y) + rows);
  const std::ptrdiff_t all = (plane_stride * ((2 * radius_.z) + 1)) + overrun;
  const std::size_t size = all * data_.element_size;
  if (!scratch || scratch->capacity() < size) scratch.emplace(size);

  const target_run copy{scratch->data(), data_.element_size, data_.unit, static_cast<std::size_t>(all)};
  target_run next = copy;
  for (std::ptrdiff_t dz = -radius_.z; dz <= radius_.z; ++dz) {
    const std::ptrdiff_t z = source_of(first.z + dz, extents_.z, edge_);
    for (std::ptrdiff_t dy = -radius_.y; dy < radius_.y + rows; ++dy, next = next + row_stride) {
      const std::ptrdiff_t y = source_of(first.y + dy, extents_.y, edge_);
      if (z == outside || y == outside) {
        clear_elements(next, row_stride);
      } else {
        const std::ptrdiff_t left = std::ptrdiff_t{first.x} - radius_.x;
        copy_row(next, data_ + row(z, y), left, left + row_stride);
      }
    }
  }
  if (overrun > 0) clear_elements(next, overrun);
  return {.centre = copy.readable() + ((radius_.z * plane_stride) + (radius_.y * row_stride) + radius_.x),
          .plane_stride = plane_stride,
          .row_stride = row_stride};
}

void neighbourhood::copy_row(target_run to, const source_run& row, std::ptrdiff_t first, std::ptrdiff_t last) const {
  for (std::ptrdiff_t x = first; x < last;) {
    const std::ptrdiff_t from = source_of(x, extents_.x, edge_);
    const std::ptrdiff_t count = x >= 0 && x < extents_.x ? std::min<std::ptrdiff_t>(last, extents_.x) - x : 1;
    from == outside ? clear_elements(to, count) : copy_elements(to, row + from, count);
    to = to + count;
    x += count;
  }
}

}  // namespace sheen::detail
