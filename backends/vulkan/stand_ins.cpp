#include "vulkan/stand_ins.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <array>

#include "vulkan/module_rewriter.hpp"

namespace sheen::detail::vulkan {
namespace {

using kernel_abi::stand_in;

/// The stand-ins themselves stay, and the driver drops them.
class call_replacement : public module_rewriter {
 public:
  call_replacement(std::span<const std::uint32_t> module, const module_controls& device) : module_rewriter(module) {
    std::size_t first_decoration = 0;
    for (const instruction each : original) {
      const spv::Op opcode = spirv_module::opcode_of(each);
      if (opcode == spv::Op::OpDecorate && first_decoration == 0) first_decoration = words.size();
      const bool calls_one = is_generated() && opcode == spv::Op::OpFunctionCall && each[3] < kernel_abi::first_free_id;
      if (!calls_one || !replace(each, device)) words.append_range(each);
    }
    words.insert_range(words.begin() + static_cast<std::ptrdiff_t>(first_decoration), decorations_);
  }

  bool fuses = false;

 private:
  bool replace(instruction call, const module_controls& device) {
    constexpr std::array extended{GLSLstd450Bad,  GLSLstd450Sqrt,  GLSLstd450FAbs,     GLSLstd450Floor,
                                  GLSLstd450Ceil, GLSLstd450Trunc, GLSLstd450RoundEven};
    const auto which = static_cast<stand_in>((call[3] - kernel_abi::first_stand_in_id) / 2);
    const bool is_double = call[3] == kernel_abi::id_of(which, true);
    if (which != stand_in::fma ? !device.is_exact : is_double ? !device.fuses.float64 : !device.fuses.float32)
      return false;
    if (which == stand_in::fma || which == stand_in::divide) {
      emit(which == stand_in::fma ? spv::Op::OpFmaKHR : spv::Op::OpFDiv, {call[1], call[2]}, call.subspan(4));
      decorations_.append_range(std::array{spirv_module::first_word(spv::Op::OpDecorate, 3), call[2],
                                           number(spv::Decoration::NoContraction)});
    } else {
      emit(spv::Op::OpExtInst,
           {call[1], call[2], kernel_abi::instruction_set_id, number(extended.at(number(which))), call[4]});
    }
    fuses = fuses || which == stand_in::fma;
    return true;
  }

  std::vector<std::uint32_t> decorations_;
};

}  // namespace

native_module without_stand_ins(std::span<const std::uint32_t> module, const module_controls& device) {
  call_replacement replaced(module, device);
  return {.words = std::move(replaced.words), .fuses = replaced.fuses};
}

}  // namespace sheen::detail::vulkan
