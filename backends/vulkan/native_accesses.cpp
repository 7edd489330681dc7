#include "vulkan/native_accesses.hpp"

#include <bit>

#include "vulkan/declaring_rewriter.hpp"
#include "vulkan/module.hpp"

namespace sheen::detail::vulkan {
namespace {

class access_rewriter : public declaring_rewriter {
 public:
  access_rewriter(native_accesses wanted, std::span<const std::uint32_t> module) : declaring_rewriter(module) {
    const bool adds_floats = wanted.float_additions && definitions.contains(kernel_abi::float_addition_id);
    rewrite([&](instruction it) {
      const spv::Op opcode = spirv_module::opcode_of(it);
      if (opcode == OpExtInstImport && adds_floats)
        words.append_range(spirv_module::extension("SPV_EXT_shader_atomic_float_add"));
      // Threads that read each other's results keep the atomic operations, which a barrier makes visible.
      if (opcode == OpMemberDecorate && it[3] == number(spv::Decoration::Coherent)) wanted.narrow_stores = false;
      if (opcode == OpAtomicIAdd && adds_floats && it[4] == kernel_abi::float_addition_id) return add_float(it), true;
      if (!wanted.narrow_stores || (opcode != OpAtomicAnd && opcode != OpAtomicOr)) return false;
      if (it[5] != kernel_abi::plain_access_id || !points_to_buffer(it[3])) return false;
      opcode == OpAtomicAnd ? note_width(it) : store_narrow(it);
      return true;
    });
    if (adds_floats) set_default(words, kernel_abi::float_atomics_constant, 1);
  }

 private:
  std::uint32_t pointer_to(std::uint32_t target) {
    return type(OpTypePointer, spv::StorageClass::PhysicalStorageBuffer, target);
  }

  /// Its operand is `~(ones << shift)`.
  void note_width(instruction clearing) {
    bits_ = std::popcount(definitions.at(definitions.at(definitions.at(clearing[6])[3])[3])[3]);
  }

  /// Its operand is `value << shift`.
  void store_narrow(instruction setting) {
    require(bits_ == 8 ? spv::Capability::StorageBuffer8BitAccess : spv::Capability::StorageBuffer16BitAccess);
    const instruction shifted = definitions.at(setting[6]);
    const std::uint32_t narrow = type(OpTypeInt, bits_, 0);
    const std::uint32_t bytes = emit_value(OpShiftRightLogical, word_type(), shifted[4], constant(3));
    const std::uint32_t place = moved(setting[3], widened(bytes), pointer_to(narrow));
    emit(OpStore,
         {place, emit_value(OpUConvert, narrow, shifted[3]), number(spv::MemoryAccessMask::Aligned), bits_ / 8});
  }

  void add_float(instruction it) {
    require(spv::Capability::AtomicFloat32AddEXT);
    const std::uint32_t real = type(OpTypeFloat, 32), place = moved(it[3], widened(constant(0)), pointer_to(real));
    const std::uint32_t old =
        emit_value(OpAtomicFAddEXT, real, place, it[4], it[5], emit_value(OpBitcast, real, it[6]));
    emit(OpBitcast, {it[1], it[2], old});
  }

  std::uint32_t bits_ = 0;
};

}  // namespace

std::vector<std::uint32_t> with_native_accesses(native_accesses wanted, std::span<const std::uint32_t> module) {
  return access_rewriter(wanted, module).words;
}

}  // namespace sheen::detail::vulkan
