#include "vulkan/bit_fields.hpp"

#include "vulkan/declaring_rewriter.hpp"

namespace sheen::detail::vulkan {
namespace {

class bit_field_rewriter : public declaring_rewriter {
 public:
  explicit bit_field_rewriter(std::span<const std::uint32_t> module) : declaring_rewriter(module) {
    using spirv_module::opcode_of;
    rewrite([&](instruction it) {
      if (opcode_of(it) != OpShiftRightArithmetic || it[1] != word_type()) return false;
      const instruction raised = definitions.at(it[3]), distance = definitions.at(it[4]);
      if (opcode_of(raised) != OpShiftLeftLogical || opcode_of(distance) != OpConstant || distance[3] != 31)
        return false;
      if (definitions.at(raised[4])[1] != it[1]) return false;
      emit(OpBitFieldSExtract,
           {it[1], it[2], raised[3], emit_value(OpISub, it[1], constant(31), raised[4]), constant(1)});
      return true;
    });
  }
};

}  // namespace

std::vector<std::uint32_t> with_bit_fields(std::span<const std::uint32_t> module) {
  return bit_field_rewriter(module).words;
}

}  // namespace sheen::detail::vulkan
