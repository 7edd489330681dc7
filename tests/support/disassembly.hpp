// A module as text, once it has passed the validator.
#pragma once

#include <gtest/gtest.h>
#include <spirv-tools/libspirv.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace sheen::test {

inline std::string text_of(const std::vector<std::uint32_t>& module) {
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  EXPECT_TRUE(tools.Validate(module));
  std::string text;
  EXPECT_TRUE(tools.Disassemble(module, &text));
  return text;
}

}  // namespace sheen::test
