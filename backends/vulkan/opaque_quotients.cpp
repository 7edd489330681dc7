#include "vulkan/opaque_quotients.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "vulkan/opaque_zero.hpp"

namespace sheen::detail::vulkan {
namespace {

class opaque_quotients : public opaque_zero_rewriter {
 public:
  explicit opaque_quotients(std::span<const std::uint32_t> module) : opaque_zero_rewriter(module) {
    for (const instruction each : original) {
      const spv::Op opcode = spirv_module::opcode_of(each);
      if (opcode == OpDecorate && each[2] == number(spv::Decoration::NoContraction)) exact_.insert(each[1]);
      if (opcode == OpConstant && std::ranges::any_of(each.subspan(3), std::identity())) not_zero_.insert(each[2]);
      if (opcode == OpFDiv && exact_.contains(each[2]) && has_arguments()) {
        divide(each);
      } else {
        copy(each);
      }
    }
  }

 private:
  void divide(instruction it) {
    const std::uint32_t zero = emit_value(OpConvertSToF, it[1], opaque_zero());
    const auto hidden = [&](std::uint32_t operand) {
      return not_zero_.contains(operand) ? operand : emit_value(OpFSub, it[1], operand, zero);
    };
    emit(OpFDiv, {it[1], it[2], hidden(it[3]), hidden(it[4])});
  }

  std::set<std::uint32_t> exact_, not_zero_;
};

}  // namespace

std::vector<std::uint32_t> with_opaque_quotients(std::span<const std::uint32_t> module) {
  return opaque_quotients(module).words;
}

}  // namespace sheen::detail::vulkan
