#include "vulkan/swiftshader.hpp"

#include <algorithm>

#include "vulkan/opaque_zero.hpp"

namespace sheen::detail::vulkan {
namespace {

using spirv_module::opcode_of;

class second_exits : public opaque_zero_rewriter {
 public:
  explicit second_exits(std::span<const std::uint32_t> module) : opaque_zero_rewriter(module) {
    const auto boolean = std::ranges::find(original, OpTypeBool, opcode_of);
    for (auto each = original.begin(); each != original.end(); ++each) {
      if (opcode_of(*each) != OpLoopMerge || opcode_of(each[1]) != OpBranch || boolean == original.end() ||
          !has_arguments()) {
        copy(*each);
        continue;
      }
      const std::uint32_t merge = (*each)[1], enters = emit_value(OpIEqual, (*boolean)[1], opaque_zero(), numbers[0]);
      copy(*each++);
      emit(OpBranchConditional, {enters, (*each)[1], merge});
    }
  }
};

}  // namespace

std::vector<std::uint32_t> adapt_to_swiftshader(std::span<const std::uint32_t> module) {
  return second_exits(module).words;
}

}  // namespace sheen::detail::vulkan
