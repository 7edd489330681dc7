// - It takes a subgroup's barrier for the whole group's, and goes wrong if subgroups pass different numbers of them.
//   Its lanes run in step, so a memory barrier is enough.
// - It reaches a buffer one component of a vector at a time, so those become half as many 64-bit words.
#include "vulkan/lavapipe.hpp"

#include <spirv/unified1/spirv.hpp11>

#include <initializer_list>
#include <map>
#include <set>

namespace sheen::detail::vulkan {
namespace {

using instruction = std::span<const std::uint32_t>;

template <class Enumeration> constexpr std::uint32_t number(Enumeration value) {
  return static_cast<std::uint32_t>(value);
}

class lavapipe_adaptation {
 public:
  lavapipe_adaptation(std::span<const std::uint32_t> module, bool has_int64)
      : words(module.begin(), module.begin() + header_size) {
    std::vector<instruction> all;
    for (std::size_t at = header_size; at < module.size(); at += all.back().size()) {
      note(all.emplace_back(module.subspan(at, module[at] >> spv::WordCountShift)));
    }
    if (!has_int64) held_as_.clear();
    if (!held_as_.empty() && long_word_ == 0) {
      emit(spv::Op::OpCapability, {number(spv::Capability::Int64)});
      long_word_ = new_id();
    }
    for (const instruction each : all) rewrite(each);
  }

  std::vector<std::uint32_t> words;

 private:
  static constexpr std::size_t header_size = 5, id_bound = 3;

  static spv::Op opcode_of(instruction it) { return static_cast<spv::Op>(it[0] & spv::OpCodeMask); }

  std::uint32_t new_id() { return words[id_bound]++; }

  void emit(spv::Op opcode, std::initializer_list<std::uint32_t> operands, instruction rest = {}) {
    words.push_back((static_cast<std::uint32_t>(1 + operands.size() + rest.size()) << spv::WordCountShift) |
                    number(opcode));
    words.append_range(operands);
    words.append_range(rest);
  }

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
    if (opcode == spv::Op::OpAccessChain && held_as_.contains(it[1])) addresses_[it[2]] = held_as_[it[1]];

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
  return lavapipe_adaptation(module, has_int64).words;
}

}  // namespace sheen::detail::vulkan
