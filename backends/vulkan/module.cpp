#include "vulkan/module.hpp"

#include <algorithm>

#include <spirv/unified1/spirv.hpp11>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <sheen/error.hpp>

#include "runtime/kernels/spirv_module.hpp"
#include "vulkan/stand_ins.hpp"

namespace sheen::detail::vulkan {
namespace {

using spirv_module::first_word;
using spirv_module::header_size;
using words = std::vector<std::uint32_t>;

constexpr std::uint32_t first_version_with_float_controls = 0x10400;

void validate(std::span<const std::uint32_t> module, std::string_view name) {
  if (const auto faults = spirv_module::faults_of(module)) {
    throw error("sheen: internal error, please report it: the module of kernel '" + std::string(name) +
                "' is not valid SPIR-V:" + *faults);
  }
}

/// What a loader needs to know of a valid module.
struct outline {
  std::size_t after_capabilities = header_size;
  std::size_t after_entry_point = 0;
  std::uint32_t entry_point = 0;
  module_controls::by_width declares;
  bool specializes_group_size = false;
};

outline outline_of(std::span<const std::uint32_t> module) {
  outline found;
  for (std::size_t at = header_size, size = 0; at < module.size(); at += size) {
    size = module[at] >> spv::WordCountShift;
    const auto opcode = static_cast<spv::Op>(module[at] & spv::OpCodeMask);
    if (opcode == spv::Op::OpCapability) {
      found.after_capabilities = at + size;
    } else if (opcode == spv::Op::OpEntryPoint) {
      found.after_entry_point = at + size;
      found.entry_point = module[at + 2];
    } else if (opcode == spv::Op::OpDecorate &&
               static_cast<spv::Decoration>(module[at + 2]) == spv::Decoration::SpecId) {
      found.specializes_group_size =
          found.specializes_group_size || module[at + 3] == kernel_abi::invocation_count_constant;
    } else if (opcode == spv::Op::OpTypeFloat) {
      found.declares.float32 = found.declares.float32 || module[at + 2] == 32;
      found.declares.float64 = found.declares.float64 || module[at + 2] == 64;
    }
  }
  return found;
}

struct additions {
  words capabilities, extensions, modes;

  void add_capability(spv::Capability capability) {
    capabilities.insert(capabilities.end(),
                        {first_word(spv::Op::OpCapability, 2), static_cast<std::uint32_t>(capability)});
  }

  void add_mode(const outline& module, spv::ExecutionMode mode, std::string_view extension) {
    modes.insert(modes.end(),
                 {first_word(spv::Op::OpExecutionMode, 3), module.entry_point, static_cast<std::uint32_t>(mode)});
    add_extension(extension);
  }

  void add(const outline& module, module_controls::by_width supported, spv::Capability capability,
           spv::ExecutionMode mode) {
    const std::size_t before = modes.size();
    const auto add_width = [&](std::uint32_t width) {
      modes.insert(modes.end(), {first_word(spv::Op::OpExecutionMode, 4), module.entry_point,
                                 static_cast<std::uint32_t>(mode), width});
    };
    if (module.declares.float32 && supported.float32) add_width(32);
    if (module.declares.float64 && supported.float64) add_width(64);
    if (modes.size() != before) add_capability(capability);
  }

  void add_extension(std::string_view name) { extensions.append_range(spirv_module::extension(name)); }
};

void add_float_modes(additions& added, const outline& found, const module_controls& device) {
  const bool rounds_every_width = (!found.declares.float32 || device.rounds_to_even.float32) &&
                                  (!found.declares.float64 || device.rounds_to_even.float64);
  added.add(found, device.preserves_specials, spv::Capability::SignedZeroInfNanPreserve,
            spv::ExecutionMode::SignedZeroInfNanPreserve);
  added.add(found, device.keeps_subnormals, spv::Capability::DenormPreserve, spv::ExecutionMode::DenormPreserve);
  if (rounds_every_width || !device.widths_round_alike) {
    added.add(found, device.rounds_to_even, spv::Capability::RoundingModeRTE, spv::ExecutionMode::RoundingModeRTE);
  }
}

}  // namespace

words load_module(const kernel_abi::kernel_description& kernel, const module_controls& device) {
  validate(kernel.words, kernel.name);
  auto [module, fuses] = without_stand_ins(kernel.words, device);
  const outline found = outline_of(module);
  additions added;
  if (kernel.exact_floats || (device.prefers_modes && kernel.promise == kernel_abi::accuracy::fast_math))
    add_float_modes(added, found, device);
  if (!added.modes.empty() && module[1] < first_version_with_float_controls)
    added.add_extension("SPV_KHR_float_controls");
  if (fuses) {
    added.add_capability(spv::Capability::FMAKHR);
    added.add_extension("SPV_KHR_fma");
  }
  if (std::ranges::contains(kernel.features, kernel_abi::device_feature::reconvergence,
                            &kernel_abi::feature_use::feature)) {
    device.uniform_subgroups
        ? added.add_mode(found, spv::ExecutionMode::SubgroupUniformControlFlowKHR,
                         "SPV_KHR_subgroup_uniform_control_flow")
        : added.add_mode(found, spv::ExecutionMode::MaximallyReconvergesKHR, "SPV_KHR_maximal_reconvergence");
  }
  added.capabilities.append_range(added.extensions);
  module.insert_range(module.begin() + static_cast<std::ptrdiff_t>(found.after_entry_point), added.modes);
  module.insert_range(module.begin() + static_cast<std::ptrdiff_t>(found.after_capabilities), added.capabilities);
  return std::move(module);
}

bool has_free_group_size(const kernel_abi::kernel_description& kernel) {
  return !kernel.workgroup.is_workgroup_kernel && outline_of(kernel.words).specializes_group_size;
}

void set_default(std::span<std::uint32_t> module, kernel_abi::specialization which, std::uint32_t value) {
  std::uint32_t constant = 0;
  for (std::size_t at = header_size; at < module.size(); at += module[at] >> spv::WordCountShift) {
    const bool names_it = module[at] == first_word(spv::Op::OpDecorate, 4) &&
                          module[at + 2] == static_cast<std::uint32_t>(spv::Decoration::SpecId) &&
                          module[at + 3] == which;
    if (names_it) constant = module[at + 1];
    if (module[at] == first_word(spv::Op::OpSpecConstant, 4) && module[at + 2] == constant) module[at + 3] = value;
  }
}

void keep_loops(std::span<std::uint32_t> module) {
  for (std::size_t at = header_size; at < module.size(); at += module[at] >> spv::WordCountShift) {
    if (module[at] == first_word(spv::Op::OpLoopMerge, 4)) module[at + 3] = 0;
  }
}

}  // namespace sheen::detail::vulkan
