// How much of the output each invocation of a module's stages computes.
#pragma once

#include <compare>
#include <cstdint>

#include <sheen/abi/kernel_description.hpp>

#include "runtime/launch.hpp"

namespace sheen::detail {

/// The values of the module's specialisation constants.
struct invocation_shape {
  std::uint32_t segment = 1, strip = 1;
  bool has_whole_segments = false;
  bool heeds_alarm = false;

  [[nodiscard]] std::uint64_t elements() const { return std::uint64_t{segment} * strip; }
  friend auto operator<=>(const invocation_shape&, const invocation_shape&) = default;
};

invocation_shape choose_shape(const kernel_abi::kernel_description& kernel, const launch& work, bool is_gpu);

std::uint64_t invocation_count(const launch& work, invocation_shape each);

}  // namespace sheen::detail
