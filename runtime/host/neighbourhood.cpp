#include "runtime/host/neighbourhood.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include <sheen/error.hpp>

#include "runtime/memory/borders.hpp"

namespace sheen::detail {

void throw_outside_window(int offset, int radius) {
  throw error("sheen: a window of radius " + std::to_string(radius) + " is read at offset " + std::to_string(offset));
}

namespace host {
namespace {

bool inside(std::ptrdiff_t first, std::ptrdiff_t count, int radius, int extent) {
  return first >= radius && first + count + radius <= extent;
}

}  // namespace

neighbourhood::neighbourhood(const launch_argument& input, const std::byte* data)
    : data_(data),
      element_size_(static_cast<std::ptrdiff_t>(input.element_size)),
      extents_(three_axes(input.extents.extents, input.extents.rank, 1)),
      radius_(three_axes(input.read.window.radius, input.read.window.rank, 0)),
      edge_(input.read.window.edge) {}

void neighbourhood::locate(host_argument& argument, host_position first, int count,
                           std::optional<host_block>& scratch) const {
  const auto row = [this](std::ptrdiff_t z, std::ptrdiff_t y) {
    return data_ + (((z * extents_.y) + y) * extents_.x * element_size_);
  };
  if (inside(first.x, count, radius_.x, extents_.x) && inside(first.y, 1, radius_.y, extents_.y) &&
      inside(first.z, 1, radius_.z, extents_.z)) {
    argument.data = row(first.z, first.y) + (first.x * element_size_);
    argument.row_stride = extents_.x;
    argument.plane_stride = argument.row_stride * extents_.y;
    return;
  }

  argument.row_stride = count + (2 * std::ptrdiff_t{radius_.x});
  argument.plane_stride = argument.row_stride * ((2 * radius_.y) + 1);
  const auto row_size = static_cast<std::size_t>(argument.row_stride * element_size_);
  const auto size = static_cast<std::size_t>(argument.plane_stride * ((2 * radius_.z) + 1) * element_size_);
  if (!scratch || scratch->capacity() < size) scratch.emplace(size);

  std::byte* next = scratch->data();
  argument.data =
      next + (((radius_.z * argument.plane_stride) + (radius_.y * argument.row_stride) + radius_.x) * element_size_);
  for (std::ptrdiff_t dz = -radius_.z; dz <= radius_.z; ++dz) {
    const std::ptrdiff_t z = source_of(first.z + dz, extents_.z, edge_);
    for (std::ptrdiff_t dy = -radius_.y; dy <= radius_.y; ++dy, next += row_size) {
      const std::ptrdiff_t y = source_of(first.y + dy, extents_.y, edge_);
      if (z == outside || y == outside) {
        std::memset(next, 0, row_size);
      } else {
        const std::ptrdiff_t left = std::ptrdiff_t{first.x} - radius_.x;
        copy_row(next, row(z, y), left, left + argument.row_stride);
      }
    }
  }
}

void neighbourhood::copy_row(std::byte* to, const std::byte* row, std::ptrdiff_t first, std::ptrdiff_t last) const {
  for (std::ptrdiff_t x = first; x < last;) {
    const std::ptrdiff_t from = source_of(x, extents_.x, edge_);
    const std::ptrdiff_t count = x >= 0 && x < extents_.x ? std::min<std::ptrdiff_t>(last, extents_.x) - x : 1;
    const auto size = static_cast<std::size_t>(count * element_size_);
    if (from == outside) {
      std::memset(to, 0, size);
    } else {
      std::memcpy(to, row + (from * element_size_), size);
    }
    to += size;
    x += count;
  }
}

}  // namespace host
}  // namespace sheen::detail
