#include "vulkan/addresses.hpp"

#include "vulkan/declaring_rewriter.hpp"

namespace sheen::detail::vulkan {
namespace {

class address_rewriter : public declaring_rewriter {
 public:
  address_rewriter(address_form form, std::span<const std::uint32_t> module) : declaring_rewriter(module) {
    rewrite([&](instruction it) {
      const spv::Op opcode = spirv_module::opcode_of(it);
      if (opcode == OpDecorate && it[2] == number(spv::Decoration::ArrayStride)) strides_[it[1]] = it[3];
      // No output overlaps an input, so a load from one may start before the stores that precede it.
      if (opcode == OpMemberDecorate && it[3] == number(spv::Decoration::NonWritable))
        emit(opcode, {it[1], it[2], number(spv::Decoration::Restrict)});
      if (opcode != OpAccessChain || !points_to_buffer(it[3])) return false;
      if (spirv_module::opcode_of(definitions.at(it[5])) == OpConstant) return false;
      subscript(form, it);
      return true;
    });
  }

 private:
  void subscript(address_form form, instruction it) {
    const std::uint32_t view = definitions.at(it[3])[1], block = definitions.at(view)[3];
    std::uint32_t index = it[5], stride = strides_.at(definitions.at(block)[2]);
    if (const instruction origin = definitions.at(index); spirv_module::opcode_of(origin) == OpShiftRightArithmetic) {
      const int shift = origin[4] == kernel_abi::exact_shift_by_1_id   ? 1
                        : origin[4] == kernel_abi::exact_shift_by_2_id ? 2
                                                                       : 0;
      if (shift != 0) index = origin[3], stride >>= shift;
    }
    const std::uint32_t bytes = form == address_form::byte_offset
                                    ? widened(emit_value(OpIMul, word_type(), index, constant(stride)))
                                    : emit_value(OpIMul, long_type(), widened(index), widened(constant(stride)));
    emit(OpAccessChain, {it[1], it[2], moved(it[3], bytes, view), it[4], constant(0)});
  }

  std::map<std::uint32_t, std::uint32_t> strides_;
};

}  // namespace

std::vector<std::uint32_t> with_addresses_as(address_form form, std::span<const std::uint32_t> module) {
  return address_rewriter(form, module).words;
}

}  // namespace sheen::detail::vulkan
