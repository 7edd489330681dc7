#include "runtime/memory/planes.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/backend.hpp"
#include "runtime/memory/host_memory.hpp"

namespace sheen::detail {
namespace {

// A few elements at a time, so that the packed side stays in the cache from one field to the next.
template <std::size_t Unit> void transpose(const target_run& to, const source_run& from, std::size_t count) {
  constexpr std::size_t together = 64;
  for (std::size_t first = 0; first < count; first += together) {
    const std::size_t length = std::min(together, count - first);
    const std::size_t to_stride = to.unit;
    const std::size_t from_stride = from.unit;
    for (std::size_t offset = 0; offset < to.element_size; offset += Unit) {
      std::byte* target = to.field(offset) + (first * to_stride);
      const std::byte* source = from.field(offset) + (first * from_stride);
#pragma GCC unroll 4
      for (std::size_t at = 0; at < length; ++at)
        std::memcpy(target + (at * to_stride), source + (at * from_stride), Unit);
    }
  }
}

}  // namespace

source_run elements_of(const launch_argument& array) {
  return source_run::of(array.array->read(), array.extents.count(), array.element_size, array.plane_unit);
}

void copy_elements(const target_run& to, const source_run& from, std::size_t count) {
  if (to.unit != from.unit) {
    std::min(to.unit, from.unit) == 8 ? transpose<8>(to, from, count) : transpose<4>(to, from, count);
    return;
  }
  for (std::size_t offset = 0; offset < to.element_size; offset += to.unit) {
    std::memcpy(to.field(offset), from.field(offset), count * to.unit);
  }
}

void clear_elements(const target_run& to, std::size_t count) {
  for (std::size_t offset = 0; offset < to.element_size; offset += to.unit)
    std::memset(to.field(offset), 0, count * to.unit);
}

launch_argument with_plane_unit(launch_argument array, std::size_t plane_unit) {
  if (array.plane_unit == plane_unit) return array;
  const std::size_t count = array.extents.count();
  std::shared_ptr<buffer> copy = make_host_buffer(stored_size(count, array.element_size, plane_unit));
  copy_elements(target_run::of(copy->write(), count, array.element_size, plane_unit), elements_of(array), count);
  array.array = std::move(copy);
  array.plane_unit = plane_unit;
  return array;
}

std::vector<launch_argument> packed_arguments(const launch& work) {
  std::vector<launch_argument> made;
  made.reserve(work.arguments.size());
  for (const launch_argument& each : work.arguments) made.push_back(with_plane_unit(each, 0));
  return made;
}

std::vector<launch_argument> planned_arguments_of(const launch& work) {
  std::vector<launch_argument> made;
  made.reserve(work.arguments.size());
  for (const launch_argument& each : work.arguments) made.push_back(with_plane_unit(each, each.read.plane_unit));
  return made;
}

}  // namespace sheen::detail
