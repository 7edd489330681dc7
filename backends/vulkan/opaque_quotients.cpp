#include "vulkan/opaque_quotients.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "vulkan/module_rewriter.hpp"

namespace sheen::detail::vulkan {
namespace {

class opaque_quotients : public module_rewriter {
 public:
  explicit opaque_quotients(std::span<const std::uint32_t> module) : module_rewriter(module) {
    for (const instruction each : original) {
      if (spirv_module::opcode_of(each) == OpFDiv && exact_.contains(each[2]) && word_pointer_ != 0) {
        divide(each);
      } else {
        words.append_range(each);
        note(each);
      }
    }
  }

 private:
  using enum spv::Op;

  void note(instruction it) {
    constexpr std::uint32_t pushed = number(spv::StorageClass::PushConstant);
    switch (spirv_module::opcode_of(it)) {
      case OpDecorate:
        if (it[2] == number(spv::Decoration::NoContraction)) exact_.insert(it[1]);
        break;
      case OpTypeInt:
        if (it[2] != 32) break;
        word_ = it[1];
        for (const std::uint32_t value : {0U, 1U, 31U}) emit(OpConstant, {word_, numbers_[value] = new_id(), value});
        break;
      case OpTypePointer:
        if (it[2] == pushed && it[3] == word_) word_pointer_ = it[1];
        break;
      case OpVariable:
        if (it[3] == pushed) block_ = it[2];
        break;
      case OpConstant:
        if (std::ranges::any_of(it.subspan(3), [](std::uint32_t bits) { return bits != 0; })) not_zero_.insert(it[2]);
        break;
      default: break;
    }
  }

  template <class... Ids> std::uint32_t compute(spv::Op opcode, std::uint32_t type, Ids... operands) {
    const std::uint32_t made = new_id();
    emit(opcode, {type, made, operands...});
    return made;
  }

  // The second word of the push constants is a count, a group or the upper half of an address, and so is below 2^31.
  void divide(instruction it) {
    const std::uint32_t word =
        compute(OpLoad, word_, compute(OpAccessChain, word_pointer_, block_, numbers_[0], numbers_[1]));
    const std::uint32_t zero = compute(OpConvertSToF, it[1], compute(OpShiftRightLogical, word_, word, numbers_[31]));
    const auto hidden = [&](std::uint32_t operand) {
      return not_zero_.contains(operand) ? operand : compute(OpFSub, it[1], operand, zero);
    };
    emit(OpFDiv, {it[1], it[2], hidden(it[3]), hidden(it[4])});
  }

  std::uint32_t word_ = 0, word_pointer_ = 0, block_ = 0;
  std::map<std::uint32_t, std::uint32_t> numbers_;
  std::set<std::uint32_t> exact_, not_zero_;
};

}  // namespace

std::vector<std::uint32_t> with_opaque_quotients(std::span<const std::uint32_t> module) {
  return opaque_quotients(module).words;
}

}  // namespace sheen::detail::vulkan
