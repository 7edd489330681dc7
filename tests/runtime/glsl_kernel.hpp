// A kernel that follows the calling convention but is written in GLSL, so that the Vulkan back end is tested apart from
// the generator, and can be given descriptions that the generator would never make.
#pragma once

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include <sheen/abi/kernel_description.hpp>
#include <sheen/array.hpp>
#include <sheen/device.hpp>

namespace sheen::test {

std::vector<std::uint32_t> compile_glsl(const std::string& source);

inline std::vector<int> counting(int count, int first = 0) {
  std::vector<int> values(count);
  std::ranges::iota(values, first);
  return values;
}

/// Adds a number to each element. Only one may live at a time, and it must outlive the devices that run it.
class adding_kernel {
 public:
  /// With `spilled`, the argument block is too large for push constants.
  explicit adding_kernel(bool spilled = false);

  /// Enqueues it `repetitions` times over.
  [[nodiscard]] array<int> run(const device& target, array<int> input, int addend, int repetitions = 1) const;

  /// As for a tile with a halo. The skipped elements are zero.
  [[nodiscard]] array<int> run_on_part(const device& target, const array<int>& input, int addend,
                                       std::size_t skipped_before, std::size_t skipped_after) const;

  std::vector<std::uint32_t> words;
  std::vector<kernel_abi::kernel_parameter> parameters;
  kernel_abi::kernel_description description;
};

}  // namespace sheen::test
