// Lavapipe runs short branches, and the rest of a loop's body after a `break`, even if no lane takes them. It masks a
// load there only if the lanes' addresses may differ. So an index that a condition guards must be harmless anyway.
#include "vulkan/clamped_reads.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <bit>
#include <map>
#include <set>

#include "vulkan/module_rewriter.hpp"

namespace sheen::detail::vulkan {
namespace {

using spirv_module::opcode_of;

class clamped_reads : public module_rewriter {
 public:
  clamped_reads(std::span<const std::uint32_t> module, const kernel_abi::kernel_description& kernel)
      : module_rewriter(module), kernel_(&kernel) {
    for (const instruction each : original) {
      if (opcode_of(each) == spv::Op::OpLoad || opcode_of(each) == spv::Op::OpAtomicLoad) loaded_.insert(each[3]);
    }
    for (const instruction each : original) rewrite(each);
    words.insert_range(words.begin() + static_cast<std::ptrdiff_t>(first_function_), new_constants_);
  }

 private:
  using enum spv::Op;

  /// A word of the argument block, and the instructions that read it.
  struct block_word {
    std::uint32_t number = 0;
    instruction address, load;
  };

  /// A buffer as an array, or its item `first`.
  struct view {
    std::uint32_t start = 0, size = 0, first = 0;
    bool is_block = false;  ///< It holds the arguments.
  };

  void rewrite(instruction it) {
    const spv::Op opcode = opcode_of(it);
    if (opcode == OpFunction && first_function_ == 0) first_function_ = words.size();
    if (opcode == OpAccessChain && it.size() == 6) {
      if (it[3] == block_ && constants_.contains(it[5]))
        block_words_[it[2]] = {.number = constants_[it[5]], .address = it, .load = {}};
      if (const auto found = views_.find(it[3]); found != views_.end()) return subscript(it, found->second);
    }
    if (opcode == OpPtrAccessChain && views_.contains(it[3])) return step(it, views_[it[3]]);
    words.append_range(it);
    note_declaration(it);
    if (opcode == OpLoad && block_words_.contains(it[3])) {
      (block_words_[it[2]] = block_words_[it[3]]).load = it;
    } else if (opcode == OpCompositeConstruct && it.size() == 5 && block_words_.contains(it[3])) {
      note_address(it[2], block_words_[it[3]]);
    } else if (opcode == OpBitcast && views_.contains(it[3]) && strides_.contains(it[1])) {
      (views_[it[2]] = views_[it[3]]).start = it[2];
      strides_[it[2]] = strides_[it[1]];
    }
  }

  void note_declaration(instruction it) {
    switch (opcode_of(it)) {
      case OpExtInstImport: extended_set_ = it[1]; break;
      case OpTypeInt: word_ = it[2] == 32 ? it[1] : word_; break;
      case OpConstant:
        if (it[1] == word_) numbers_[constants_[it[2]] = it[3]] = it[2];
        break;
      case OpDecorate:
        if (it[2] == number(spv::Decoration::ArrayStride)) strides_[it[1]] = it[3];
        break;
      case OpTypeStruct:
        if (it.size() == 3 && strides_.contains(it[2])) strides_[it[1]] = strides_[it[2]];
        break;
      case OpTypePointer:
        if (strides_.contains(it[3])) strides_[it[1]] = strides_[it[3]];
        break;
      case OpVariable:
        if (it[3] == number(spv::StorageClass::PushConstant)) block_ = it[2];
        break;
      default: break;
    }
  }

  /// Works out the size of the buffer whose address starts with this word.
  void note_address(std::uint32_t address, const block_word& low) {
    if (kernel_->block_in_buffer() && low.address[3] == block_) {
      views_[address] = {.size = constant(kernel_->block_size), .is_block = true};
      return;
    }
    if (!kernel_->tables.words.empty() && 4 * low.number == kernel_->tables.offset)
      views_[address].size = constant(kernel_->tables.words.size_bytes());
    for (const kernel_abi::kernel_parameter& each : kernel_->parameters) {
      if (each.kind == kernel_abi::parameter_kind::value || each.offset != 4 * low.number) continue;
      std::uint32_t count = constant(1);
      for (std::uint32_t axis = 0; axis < each.rank; ++axis) count = compute(OpIMul, count, word_after(low, 2 + axis));
      if (each.is_planar) {
        const std::uint32_t lines = compute(OpBitwiseAnd, compute(OpIAdd, count, constant(15)), constant(~15U));
        count = compute(OpBitwiseOr, lines, constant(16));
      }
      views_[address].size = compute(OpIMul, count, constant(each.size));
    }
  }

  std::uint32_t word_after(const block_word& known, std::uint32_t distance) {
    const std::uint32_t address = new_id();
    const std::uint32_t made = new_id();
    emit(OpAccessChain,
         {known.address[1], address, known.address[3], known.address[4], constant(known.number + distance)});
    emit(OpLoad, {word_, made, address}, known.load.subspan(4));
    return made;
  }

  void subscript(instruction it, view whole) {
    if (const auto known = constants_.find(it[5]); known != constants_.end() && whole.is_block)
      block_words_[it[2]] = {.number = known->second, .address = it, .load = {}};
    views_[it[2]] = {.start = whole.start, .size = whole.size, .first = it[5]};
    loaded_.contains(it[2]) && !block_words_.contains(it[2]) ? clamp(it, whole, it[5]) : words.append_range(it);
  }

  void step(instruction it, view from) {
    loaded_.contains(it[2]) ? clamp(it, from, compute(OpIAdd, from.first, it[4])) : words.append_range(it);
  }

  // The item after the last is safe too, because of a buffer's spare bytes.
  void clamp(instruction it, view whole, std::uint32_t index) {
    const std::uint32_t shift = constant(std::countr_zero(strides_.at(whole.start)));
    const std::uint32_t count = compute(OpShiftRightLogical, whole.size, shift);
    const std::uint32_t clamped = new_id();
    emit(OpExtInst, {word_, clamped, extended_set_, GLSLstd450UMin, index, count});
    emit(OpAccessChain, {it[1], it[2], whole.start, constant(0), clamped});
  }

  std::uint32_t constant(std::size_t value) {
    std::uint32_t& known = numbers_[static_cast<std::uint32_t>(value)];
    if (known != 0) return known;
    known = new_id();
    new_constants_.append_range(
        std::array{spirv_module::first_word(OpConstant, 4), word_, known, static_cast<std::uint32_t>(value)});
    return known;
  }

  std::uint32_t compute(spv::Op opcode, std::uint32_t left, std::uint32_t right) {
    return emit_value(opcode, word_, left, right);
  }

  const kernel_abi::kernel_description* kernel_;
  std::uint32_t word_ = 0, extended_set_ = 0, block_ = 0;
  std::size_t first_function_ = 0;
  std::vector<std::uint32_t> new_constants_;
  std::set<std::uint32_t> loaded_;                              ///< Pointers.
  std::map<std::uint32_t, std::uint32_t> constants_, numbers_;  ///< From an id to its value, and back.
  std::map<std::uint32_t, std::uint32_t> strides_;  ///< Of arrays, and of the blocks and pointers that lead to them.
  std::map<std::uint32_t, block_word> block_words_;
  std::map<std::uint32_t, view> views_;
};

}  // namespace

std::vector<std::uint32_t> with_clamped_reads(std::span<const std::uint32_t> module,
                                              const kernel_abi::kernel_description& kernel) {
  return clamped_reads(module, kernel).words;
}

}  // namespace sheen::detail::vulkan
