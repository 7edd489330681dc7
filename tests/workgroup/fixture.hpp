// What the tests of workgroup kernels have in common.
#pragma once

#include <gtest/gtest.h>
#include <spirv/unified1/spirv.h>

#include <cstdint>
#include <span>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace sheen::test {

/// The checked device runs the same module as Vulkan does, and fails on a race that a missing barrier would leave.
inline auto every_kernel_setup() { return testing::Values("cpu", "vulkan", "staged", "non_coherent", "checked"); }

/// Also the extremes of subgroup size, which no driver at hand has.
inline auto every_subgroup_setup() { return testing::Values("cpu", "vulkan", "checked_1", "checked_4", "checked_128"); }

inline std::vector<int> scrambled(int count) {
  return generated(count,
                   [](int i) { return static_cast<int>((static_cast<unsigned>(i + 1) * 2654435761U) >> 22) - 300; });
}

/// The instructions of a module that reach memory, as they stand in its text.
struct memory_instructions {
  int loads = 0, stores = 0, barriers = 0, subgroup_barriers = 0;
  bool barriers_cover_buffers = false;
};

inline memory_instructions count_instructions(std::span<const std::uint32_t> module) {
  memory_instructions found;
  std::vector<std::uint32_t> constants(module[3]);
  std::vector<bool> reaches_memory(module[3]);
  for (std::size_t at = 5; at < module.size(); at += module[at] >> SpvWordCountShift) {
    const std::span words = module.subspan(at);
    switch (words[0] & SpvOpCodeMask) {
      case SpvOpConstant: constants[words[2]] = words[3]; break;
      case SpvOpTypePointer:
        reaches_memory[words[1]] =
            words[2] == SpvStorageClassWorkgroup || words[2] == SpvStorageClassPhysicalStorageBuffer;
        break;
      case SpvOpAccessChain:
      case SpvOpPtrAccessChain: reaches_memory[words[2]] = reaches_memory[words[1]]; break;
      case SpvOpLoad: found.loads += reaches_memory[words[3]]; break;
      case SpvOpStore: found.stores += reaches_memory[words[1]]; break;
      case SpvOpControlBarrier:
        ++(constants[words[1]] == SpvScopeWorkgroup ? found.barriers : found.subgroup_barriers);
        found.barriers_cover_buffers |= (constants[words[3]] & SpvMemorySemanticsUniformMemoryMask) != 0;
        break;
      default: break;
    }
  }
  return found;
}

}  // namespace sheen::test
