#include "vulkan/gate.hpp"

#include <spirv-tools/libspirv.hpp>

#include <vector>

#include <sheen/error.hpp>

namespace sheen::detail::vulkan {
namespace {

static_assert(kernel_abi::alarm_words == 16 && offsetof(gate_ticket, groups) == 68);

// `%bits` is an alarm or a ticket.
constexpr const char* gate_text = R"(
  OpCapability Shader
  OpCapability PhysicalStorageBufferAddresses
  OpMemoryModel PhysicalStorageBuffer64 GLSL450
  OpEntryPoint GLCompute %main "main" %arguments
  OpExecutionMode %main LocalSize 1 1 1
  OpDecorate %words ArrayStride 4
  OpDecorate %bits Block
  OpMemberDecorate %bits 0 Offset 4
  OpMemberDecorate %bits 1 Offset 68
  OpDecorate %block Block
  OpMemberDecorate %block 0 Offset 0
  OpMemberDecorate %block 1 Offset 8
  OpMemberDecorate %block 2 Offset 16

  %void = OpTypeVoid
  %procedure = OpTypeFunction %void
  %bool = OpTypeBool
  %word = OpTypeInt 32 0
  %zero = OpConstant %word 0
  %one = OpConstant %word 1
  %length = OpConstant %word 16
  %address = OpTypeVector %word 2
  %counts = OpTypeVector %word 3
  %words = OpTypeArray %word %length
  %bits = OpTypeStruct %words %counts
  %block = OpTypeStruct %address %address %counts
  %to_block = OpTypePointer PushConstant %block
  %to_bits = OpTypePointer PhysicalStorageBuffer %bits
  %to_counts = OpTypePointer PhysicalStorageBuffer %counts
  %to_word = OpTypePointer PhysicalStorageBuffer %word
  %no_groups = OpConstantNull %counts
  %arguments = OpVariable %to_block PushConstant

  %main = OpFunction %void None %procedure
  %start = OpLabel
  %given = OpLoad %block %arguments
  %alarm_address = OpCompositeExtract %address %given 0
  %ticket_address = OpCompositeExtract %address %given 1
  %wanted = OpCompositeExtract %counts %given 2
  %alarm = OpBitcast %to_bits %alarm_address
  %ticket = OpBitcast %to_bits %ticket_address
  OpBranch %loop

  %loop = OpLabel
  %at = OpPhi %word %zero %start %next %loop
  %earlier = OpPhi %word %zero %start %stops %loop
  %to_failed = OpAccessChain %to_word %alarm %zero %at
  %to_unrelated = OpAccessChain %to_word %ticket %zero %at
  %failed = OpLoad %word %to_failed Aligned 4
  %unrelated = OpLoad %word %to_unrelated Aligned 4
  %related = OpNot %word %unrelated
  %both = OpBitwiseAnd %word %failed %related
  %stops = OpBitwiseOr %word %earlier %both
  %next = OpIAdd %word %at %one
  %goes_on = OpULessThan %bool %next %length
  OpLoopMerge %end %loop None
  OpBranchConditional %goes_on %loop %end

  %end = OpLabel
  %runs = OpIEqual %bool %stops %zero
  %groups = OpSelect %counts %runs %wanted %no_groups
  %to_groups = OpAccessChain %to_counts %ticket %one
  OpStore %to_groups %groups Aligned 4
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
