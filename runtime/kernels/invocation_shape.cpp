#include "runtime/kernels/invocation_shape.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "runtime/cores.hpp"

namespace sheen::detail {
namespace {

constexpr std::array<std::uint32_t, 2> gpu_strips{16, 8};
constexpr std::array<std::uint32_t, 3> software_strips{128, 32, 8};

/// A strip pays only if it leaves so many to keep the device busy.
std::uint64_t fewest_invocations(bool is_gpu) { return is_gpu ? 1 << 17 : 512 * core_count(); }

// A smaller array would not win back the time that the driver takes to compile the longer code.
constexpr std::uint64_t fewest_elements_for_long_segments = 1 << 16;

}  // namespace

invocation_shape choose_shape(const kernel_abi::kernel_description& kernel, const launch& work, bool is_gpu) {
  invocation_shape chosen{.segment = std::max(kernel.elements_per_invocation, 1U)};
  const shape& extents = work.extents;
  if (work.skipped_before + work.skipped_after != 0) return chosen;
  const auto fills_rows = [&](std::uint32_t segment) {
    return !kernel.shapes.has_rows || extents.extents[extents.rank - 1] % segment == 0;
  };
  // A GPU needs neighbouring invocations to reach neighbouring vectors. A software driver pays for each invocation.
  const std::uint32_t longer = kernel.shapes.long_stretch;
  if (!is_gpu && longer != 0 && extents.count() >= fewest_elements_for_long_segments && fills_rows(longer))
    chosen.segment = longer;
  chosen.has_whole_segments = chosen.segment > 1 && extents.count() % chosen.segment == 0 && fills_rows(chosen.segment);
  if (!kernel.shapes.has_strips || !fills_rows(chosen.segment)) return chosen;
  for (const std::uint32_t rows : is_gpu ? std::span<const std::uint32_t>(gpu_strips) : software_strips) {
    invocation_shape taller = chosen;
    taller.strip = rows;
    if (std::cmp_less_equal(rows, extents.extents[extents.rank - 2]) &&
        invocation_count(work, taller) >= fewest_invocations(is_gpu))
      return taller;
  }
  return chosen;
}

std::uint64_t invocation_count(const launch& work, invocation_shape each) {
  std::uint64_t elements = work.extents.count() - work.skipped_before - work.skipped_after;
  if (each.strip > 1) {
    const std::uint64_t rows = work.extents.extents[work.extents.rank - 2];
    elements = elements / rows * ((rows + each.strip - 1) / each.strip);
  }
  return (elements + each.segment - 1) / each.segment;
}

}  // namespace sheen::detail
