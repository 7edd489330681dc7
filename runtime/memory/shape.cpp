#include "runtime/memory/shape.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include <sheen/abi/kernel_description.hpp>
#include <sheen/detail/runtime/kernel_entry.hpp>
#include <sheen/error.hpp>

namespace sheen::detail {
namespace {

template <class Extents> std::string joined(const Extents& extents) {
  std::string text;
  for (const auto extent : extents) text += (text.empty() ? "" : " x ") + std::to_string(extent);
  return text;
}

}  // namespace

std::size_t shape::count() const {
  std::size_t product = 1;
  for (int axis = 0; axis < rank; ++axis) product *= static_cast<std::size_t>(extents[axis]);
  return product;
}

shape checked_shape(std::span<const long long> extents) {
  constexpr std::uint64_t limit = kernel_abi::element_count_limit;
  shape result;
  std::uint64_t count = 1;
  for (const long long extent : extents) {
    if (extent < 0) throw error("sheen: extents cannot be negative, but these are " + joined(extents));
    // Empty axes count as 1, so that no product of some of the extents can overflow either.
    const std::uint64_t factor = std::max<std::uint64_t>(extent, 1);
    if (factor > limit / count) {
      throw error("sheen: an array of " + joined(extents) + " elements is past the limit of " + std::to_string(limit));
    }
    count *= factor;
    result.extents[result.rank++] = static_cast<int>(extent);
  }
  return result;
}

std::string to_string(const shape& extents) { return joined(std::span(extents.extents).first(extents.rank)); }

shape within_kernel_rank(const shape& extents) {
  if (extents.rank <= kernel_rank) return extents;
  const auto [outer, layers, rows, columns] = extents.extents;
  return {.rank = kernel_rank, .extents = {outer * layers, rows, columns}};
}

std::string position_text(std::size_t position, const shape& extents) {
  std::string text;
  for (int axis = extents.rank - 1; axis >= 0; --axis) {
    text.insert(0, (axis > 0 ? ", " : "") + std::to_string(position % extents.extents[axis]));
    position /= extents.extents[axis];
  }
  return '[' + text + ']';
}

host_position three_axes(const int* lengths, int rank, int missing) {
  return {.z = rank > 2 ? lengths[rank - 3] : missing,
          .y = rank > 1 ? lengths[rank - 2] : missing,
          .x = rank > 0 ? lengths[rank - 1] : missing};
}

}  // namespace sheen::detail
