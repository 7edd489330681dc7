// Prepares a kernel's words for one device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

namespace sheen::detail::vulkan {

/// What a device can promise of a module.
struct module_controls {
  struct by_width {
    bool float32 = false;
    bool float64 = false;
  };

  // Execution modes.
  by_width preserves_specials = {};  ///< Signed zeros, infinities and NaNs.
  by_width rounds_to_even = {};
  by_width keeps_subnormals = {};
  bool widths_round_alike = false;  ///< A module must then give every width the same rounding mode.
  bool prefers_modes = false;       ///< Its code is faster with them, even under `fast_math`.
  bool uniform_subgroups = false, maximal_reconvergence = false;

  by_width fuses = {};    ///< It has `OpFmaKHR`.
  bool is_exact = false;  ///< Its other instructions need no stand-ins.
};

/// The kernel's module, with the execution modes that it asks for and the device has, and with instructions in place of
/// the stand-ins that the device does not need. Throws `error` unless the module passes SPIRV-Tools' validator, since a
/// driver may crash on an invalid module.
std::vector<std::uint32_t> load_module(const kernel_abi::kernel_description& kernel, const module_controls& device);

/// Whether the loader may choose the size of the groups of a valid kernel.
bool has_free_group_size(const kernel_abi::kernel_description& kernel);

/// Of a specialisation constant, if the module has it.
void set_default(std::span<std::uint32_t> module, kernel_abi::specialization which, std::uint32_t value);

/// Takes back each loop's request to be unrolled.
void keep_loops(std::span<std::uint32_t> module);

}  // namespace sheen::detail::vulkan
