#include "vulkan/gate.hpp"

#include <spirv-tools/libspirv.hpp>

#include <vector>

#include <sheen/error.hpp>

namespace sheen::detail::vulkan {
namespace {

// `%status` is a `launch_status` and the first word of the report after it.
constexpr const char* gate_text = R"(
  OpCapability Shader
  OpCapability PhysicalStorageBufferAddresses
  OpMemoryModel PhysicalStorageBuffer64 GLSL450
  OpEntryPoint GLCompute %main "main" %arguments
  OpExecutionMode %main LocalSize 1 1 1
  OpDecorate %status Block
  OpMemberDecorate %status 0 Offset 0
  OpMemberDecorate %status 1 Offset 12
  OpMemberDecorate %status 2 Offset 16
  OpDecorate %block Block
  OpMemberDecorate %block 0 Offset 0
  OpMemberDecorate %block 1 Offset 8
  OpMemberDecorate %block 2 Offset 16

  %void = OpTypeVoid
  %procedure = OpTypeFunction %void
  %bool = OpTypeBool
  %word = OpTypeInt 32 0
  %address = OpTypeVector %word 2
  %counts = OpTypeVector %word 3
  %status = OpTypeStruct %counts %word %word
  %block = OpTypeStruct %address %address %counts
  %to_block = OpTypePointer PushConstant %block
  %to_status = OpTypePointer PhysicalStorageBuffer %status
  %to_counts = OpTypePointer PhysicalStorageBuffer %counts
  %to_word = OpTypePointer PhysicalStorageBuffer %word
  %groups_member = OpConstant %word 0
  %skipped_member = OpConstant %word 1
  %failed_member = OpConstant %word 2
  %zero = OpConstantNull %word
  %no_groups = OpConstantNull %counts
  %arguments = OpVariable %to_block PushConstant

  %main = OpFunction %void None %procedure
  %start = OpLabel
  %given = OpLoad %block %arguments
  %earlier_address = OpCompositeExtract %address %given 0
  %own_address = OpCompositeExtract %address %given 1
  %wanted = OpCompositeExtract %counts %given 2
  %earlier = OpBitcast %to_status %earlier_address
  %own = OpBitcast %to_status %own_address
  %to_failed = OpAccessChain %to_word %earlier %failed_member
  %to_skipped = OpAccessChain %to_word %earlier %skipped_member
  %to_own_skipped = OpAccessChain %to_word %own %skipped_member
  %to_groups = OpAccessChain %to_counts %own %groups_member
  %failed = OpLoad %word %to_failed Aligned 4
  %skipped = OpLoad %word %to_skipped Aligned 4
  %own_skipped = OpLoad %word %to_own_skipped Aligned 4
  %either = OpBitwiseOr %word %failed %skipped
  %any = OpBitwiseOr %word %either %own_skipped
  %runs = OpIEqual %bool %any %zero
  %groups = OpSelect %counts %runs %wanted %no_groups
  OpStore %to_own_skipped %any Aligned 4
  OpStore %to_groups %groups Aligned 16
  OpReturn
  OpFunctionEnd
)";

std::vector<std::uint32_t> assemble_gate() {
  std::vector<std::uint32_t> words;
  if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Assemble(gate_text, &words)) {
    throw error("sheen: internal error, please report it: the gate kernel does not assemble");
  }
  return words;
}

}  // namespace

const kernel_abi::kernel_description& gate_kernel() {
  static const std::vector<std::uint32_t> words = assemble_gate();
  static const kernel_abi::kernel_description kernel{.name = "(gate)",
                                                     .words = words,
                                                     .parameters = {},
                                                     .features = {},
                                                     .block_size = sizeof(gate_arguments),
                                                     .group_size = 1};
  return kernel;
}

}  // namespace sheen::detail::vulkan
