// A base for the rewrites that need types, constants and capabilities which the module may lack.
#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "vulkan/module_rewriter.hpp"

namespace sheen::detail::vulkan {

class declaring_rewriter : public module_rewriter {
 protected:
  using enum spv::Op;

  explicit declaring_rewriter(std::span<const std::uint32_t> module) : module_rewriter(module) {
    for (const instruction each : original) {
      const spv::Op opcode = spirv_module::opcode_of(each);
      bool has_result = false, has_type = false;
      spv::HasResultAndType(opcode, &has_result, &has_type);
      if (has_result) definitions[each[has_type ? 2 : 1]] = each;
      if (opcode == OpCapability) capabilities_.push_back(each[1]);
      if (opcode < OpTypeVoid || opcode > OpTypeFunction) continue;
      std::vector<std::uint32_t> key{each[0]};
      key.append_range(each.subspan(2));
      declared_[key] = each[1];
    }
  }

  void require(spv::Capability capability) {
    if (std::ranges::contains(capabilities_, number(capability))) return;
    capabilities_.push_back(number(capability));
    new_capabilities_.append_range(std::array{spirv_module::first_word(OpCapability, 2), number(capability)});
  }

  template <class... Operands> std::uint32_t type(spv::Op opcode, Operands... operands) {
    const std::uint32_t first = spirv_module::first_word(opcode, 2 + sizeof...(operands));
    std::uint32_t& known = declared_[{first, number(operands)...}];
    if (known == 0) new_declarations_.append_range(std::array{first, known = new_id(), number(operands)...});
    return known;
  }

  /// After all that the module declares.
  void declare(spv::Op opcode, std::span<const std::uint32_t> operands) {
    new_declarations_.push_back(spirv_module::first_word(opcode, 1 + operands.size()));
    new_declarations_.append_range(operands);
  }

  std::uint32_t word_type() { return type(OpTypeInt, 32, 0); }
  std::uint32_t long_type() { return require(spv::Capability::Int64), type(OpTypeInt, 64, 0); }

  std::uint32_t constant(std::uint32_t value) {
    const std::uint32_t first = spirv_module::first_word(OpConstant, 4), of = word_type();
    std::uint32_t& known = declared_[{first, value}];
    if (known == 0) new_declarations_.append_range(std::array{first, of, known = new_id(), value});
    return known;
  }

  [[nodiscard]] bool points_to_buffer(std::uint32_t pointer) const {
    return definitions.at(definitions.at(pointer)[1])[2] == number(spv::StorageClass::PhysicalStorageBuffer);
  }

  std::uint32_t widened(std::uint32_t word) { return emit_value(OpUConvert, long_type(), word); }

  /// A pointer of another type, so many `bytes` further on, which have 64 bits.
  std::uint32_t moved(std::uint32_t pointer, std::uint32_t bytes, std::uint32_t new_type) {
    const std::uint32_t start = emit_value(OpConvertPtrToU, long_type(), pointer);
    const std::uint32_t address = emit_value(OpIAdd, long_type(), start, bytes);
    return emit_value(OpConvertUToPtr, new_type, address);
  }

  /// Copies the module, but for the instructions that `replace` says it has replaced.
  template <class Replace> void rewrite(Replace replace) {
    std::size_t first_function = 0;
    for (const instruction each : original) {
      if (first_function == 0 && spirv_module::opcode_of(each) == OpFunction) first_function = words.size();
      if (!is_generated() || !replace(each)) words.append_range(each);
    }
    words.insert_range(words.begin() + static_cast<std::ptrdiff_t>(first_function), new_declarations_);
    words.insert_range(words.begin() + spirv_module::header_size, new_capabilities_);
  }

  std::map<std::uint32_t, instruction> definitions;

 private:
  std::vector<std::uint32_t> capabilities_, new_capabilities_, new_declarations_;
  std::map<std::vector<std::uint32_t>, std::uint32_t> declared_;
};

}  // namespace sheen::detail::vulkan
