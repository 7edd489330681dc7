// The words of a SPIR-V module, as instructions.
#pragma once

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sheen::detail::spirv_module {

using instruction = std::span<const std::uint32_t>;

inline constexpr std::size_t header_size = 5;

inline spv::Op opcode_of(instruction it) { return static_cast<spv::Op>(it[0] & spv::OpCodeMask); }

constexpr std::uint32_t first_word(spv::Op opcode, std::size_t size) {
  return (static_cast<std::uint32_t>(size) << spv::WordCountShift) | static_cast<std::uint32_t>(opcode);
}

inline std::vector<std::uint32_t> extension(std::string_view name) {
  std::vector<std::uint32_t> words((name.size() / 4) + 2);
  words[0] = first_word(spv::Op::OpExtension, words.size());
  for (std::size_t at = 0; at < name.size(); ++at)
    words[1 + (at / 4)] |= static_cast<std::uint32_t>(name[at]) << (8 * (at % 4));
  return words;
}

/// Of a valid module.
inline std::vector<instruction> instructions_of(std::span<const std::uint32_t> module) {
  std::vector<instruction> all;
  for (std::size_t at = header_size; at < module.size(); at += all.back().size())
    all.push_back(module.subspan(at, module[at] >> spv::WordCountShift));
  return all;
}

/// The validator's messages, each after a line break, unless the module is valid for Vulkan 1.2.
inline std::optional<std::string> faults_of(std::span<const std::uint32_t> module) {
  std::string messages;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    messages += std::string("\n") + message;
  });
  if (tools.Validate(module.data(), module.size())) return std::nullopt;
  return messages;
}

}  // namespace sheen::detail::spirv_module
