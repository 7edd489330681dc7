// - It takes a subgroup's barrier for the whole group's, and goes wrong if subgroups pass different numbers of them.
//   Its lanes run in step, so a memory barrier is enough.
// - It reaches a buffer one component of a vector at a time, so those become half as many 64-bit words.
// - It converts floats to integers one lane at a time, so the bits are shifted into place instead.
#include "vulkan/lavapipe.hpp"

#include <map>
#include <set>

#include "vulkan/module_rewriter.hpp"

namespace sheen::detail::vulkan {
namespace {

using spirv_module::opcode_of;

class conversions_by_shifting : public module_rewriter {
 public:
  explicit conversions_by_shifting(std::span<const std::uint32_t> module) : module_rewriter(module) {
    for (const instruction each : original) rewrite(each);
  }

 private:
  void rewrite(instruction it) {
    const spv::Op opcode = opcode_of(it);
    const bool converts = opcode == spv::Op::OpConvertFToS || opcode == spv::Op::OpConvertFToU;
    if (converts && it[1] == word_ && singles_.contains(it[3])) return convert(it, opcode == spv::Op::OpConvertFToS);
    words.append_range(it);
    if (opcode == spv::Op::OpTypeInt && it[2] == 32) {
      word_ = it[1];
      for (const std::uint32_t bits : {8U, 23U, 31U, 126U, 158U, 255U, top_bit})
        emit(spv::Op::OpConstant, {word_, constants_[bits] = new_id(), bits});
    } else if (opcode == spv::Op::OpTypeFloat) {
      if (it[2] == 32) single_ = it[1];
    } else if (single_ != 0 && it.size() > 2 && it[1] == single_) {
      singles_.insert(it[2]);
    }
  }

  std::uint32_t compute(spv::Op opcode, std::uint32_t left, std::uint32_t right) {
    return emit_value(opcode, word_, left, right);
  }

  // The top bit of the mantissa is worth 2^31 if the exponent's field is 158, and less than 1 if that is below 127.
  void convert(instruction it, bool is_signed) {
    using enum spv::Op;
    const std::uint32_t bits = new_id();
    emit(OpBitcast, {word_, bits, it[3]});
    const std::uint32_t exponent =
        compute(OpBitwiseAnd, compute(OpShiftRightLogical, bits, constants_[23]), constants_[255]);
    const std::uint32_t mantissa =
        compute(OpBitwiseOr, compute(OpShiftLeftLogical, bits, constants_[8]), constants_[top_bit]);
    const std::uint32_t distance = compute(OpBitwiseAnd, compute(OpISub, constants_[158], exponent), constants_[31]);
    const std::uint32_t reaches_one =
        compute(OpShiftRightArithmetic, compute(OpISub, constants_[126], exponent), constants_[31]);
    const std::uint32_t shifted = compute(OpShiftRightLogical, mantissa, distance);
    if (!is_signed) return emit(OpBitwiseAnd, {word_, it[2], shifted, reaches_one});
    const std::uint32_t magnitude = compute(OpBitwiseAnd, shifted, reaches_one);
    const std::uint32_t sign = compute(OpShiftRightArithmetic, bits, constants_[31]);
    emit(OpISub, {word_, it[2], compute(OpBitwiseXor, magnitude, sign), sign});
  }

  static constexpr std::uint32_t top_bit = 1U << 31;

  std::uint32_t word_ = 0, single_ = 0;
  std::map<std::uint32_t, std::uint32_t> constants_;  ///< By value.
  std::set<std::uint32_t> singles_;
};

class lavapipe_adaptation : public module_rewriter {
 public:
  lavapipe_adaptation(std::span<const std::uint32_t> module, bool has_int64) : module_rewriter(module) {
    for (const instruction each : original) note(each);
    if (!has_int64) held_as_.clear();
    if (!held_as_.empty() && long_word_ == 0) {
      emit(spv::Op::OpCapability, {number(spv::Capability::Int64)});
      long_word_ = new_id();
    }
    for (const instruction each : original) rewrite(each);
  }

 private:
  void note(instruction it) {
    switch (opcode_of(it)) {
      case spv::Op::OpTypeInt: (it[2] == 64 ? long_word_ : word_) = it[1]; break;
      case spv::Op::OpTypeVector:
        if (it[2] == word_ && it[3] != 3) widths_[it[1]] = it[3];
        break;
      case spv::Op::OpTypePointer:
        if (it[2] == number(spv::StorageClass::PhysicalStorageBuffer) && widths_.contains(it[3]))
          held_as_[it[1]] = it[3];
        break;
      case spv::Op::OpConstant:
        if (it[3] == number(spv::Scope::Subgroup)) subgroup_scopes_.insert(it[2]);
        break;
      default: break;
    }
  }

  [[nodiscard]] std::uint32_t widened(std::uint32_t vector) const {
    return widths_.at(vector) == 2 ? long_word_ : long_pair_;
  }

  /// Gives false if the instruction stays as it is.
  bool widen(instruction it) {
    const spv::Op opcode = opcode_of(it);
    if (opcode == spv::Op::OpTypeInt && it[1] == word_) {
      emit(opcode, {long_word_, 64, 0});
      emit(spv::Op::OpTypeVector, {long_pair_ = new_id(), long_word_, 2});
    }
    if ((opcode == spv::Op::OpAccessChain || opcode == spv::Op::OpPtrAccessChain) && held_as_.contains(it[1]))
      addresses_[it[2]] = held_as_[it[1]];

    if (opcode == spv::Op::OpTypeRuntimeArray && widths_.contains(it[2])) {
      emit(opcode, {it[1], widened(it[2])});
    } else if (opcode == spv::Op::OpTypePointer && held_as_.contains(it[1])) {
      emit(opcode, {it[1], it[2], widened(it[3])});
    } else if (opcode == spv::Op::OpLoad && addresses_.contains(it[3])) {
      const std::uint32_t loaded = new_id();
      emit(opcode, {widened(it[1]), loaded}, it.subspan(3));
      emit(spv::Op::OpBitcast, {it[1], it[2], loaded});
    } else if (opcode == spv::Op::OpStore && addresses_.contains(it[1])) {
      const std::uint32_t stored = new_id();
      emit(spv::Op::OpBitcast, {widened(addresses_[it[1]]), stored, it[2]});
      emit(opcode, {it[1], stored}, it.subspan(3));
    } else {
      return opcode == spv::Op::OpTypeInt && it[1] == long_word_;
    }
    return true;
  }

  void rewrite(instruction it) {
    if (opcode_of(it) == spv::Op::OpControlBarrier && subgroup_scopes_.contains(it[1])) {
      emit(spv::Op::OpMemoryBarrier, {it[2], it[3]});
    } else if (held_as_.empty() || !widen(it)) {
      words.append_range(it);
    }
  }

  std::uint32_t word_ = 0, long_word_ = 0, long_pair_ = 0;
  std::map<std::uint32_t, std::uint32_t> widths_;     ///< Of the vectors of two and of four words.
  std::map<std::uint32_t, std::uint32_t> held_as_;    ///< The vector that each pointer type into a buffer points to.
  std::map<std::uint32_t, std::uint32_t> addresses_;  ///< The same for each value of those types.
  std::set<std::uint32_t> subgroup_scopes_;
};

}  // namespace

std::vector<std::uint32_t> adapt_to_lavapipe(std::span<const std::uint32_t> module, bool has_int64) {
  return lavapipe_adaptation(conversions_by_shifting(module).words, has_int64).words;
}

}  // namespace sheen::detail::vulkan
