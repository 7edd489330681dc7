// A base for the rewrites that must keep a driver's compiler from knowing something.
#pragma once

#include <cstdint>
#include <map>

#include "vulkan/module_rewriter.hpp"

namespace sheen::detail::vulkan {

class opaque_zero_rewriter : public module_rewriter {
 protected:
  using enum spv::Op;
  using module_rewriter::module_rewriter;

  /// Every instruction that stays as it is must pass through here.
  void copy(instruction it) {
    constexpr std::uint32_t pushed = number(spv::StorageClass::PushConstant);
    const spv::Op opcode = spirv_module::opcode_of(it);
    words.append_range(it);
    if (opcode == OpTypePointer && it[2] == pushed && it[3] == word) word_pointer_ = it[1];
    if (opcode == OpVariable && it[3] == pushed) block_ = it[2];
    if (opcode != OpTypeInt || it[2] != 32) return;
    word = it[1];
    for (const std::uint32_t value : {0U, 1U, 31U}) emit(OpConstant, {word, numbers[value] = new_id(), value});
  }

  /// Only the generator's modules are sure to have them as an array of words.
  [[nodiscard]] bool has_arguments() const { return word_pointer_ != 0 && is_generated(); }

  /// The second word of the push constants is a count, a group or the upper half of an address, and so is below 2^31.
  std::uint32_t opaque_zero() {
    const std::uint32_t second = emit_value(OpAccessChain, word_pointer_, block_, numbers[0], numbers[1]);
    return emit_value(OpShiftRightLogical, word, emit_value(OpLoad, word, second), numbers[31]);
  }

  std::uint32_t word = 0;
  std::map<std::uint32_t, std::uint32_t> numbers;

 private:
  std::uint32_t word_pointer_ = 0, block_ = 0;
};

}  // namespace sheen::detail::vulkan
