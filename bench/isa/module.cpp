#include "isa/module.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>

#include <map>
#include <ranges>
#include <set>
#include <stdexcept>
#include <utility>

namespace bench::isa {

using spv::Op;

class module_reader {
 public:
  explicit module_reader(module& target) : module_(target) {
    const auto accept = [](auto... /*header*/) { return SPV_SUCCESS; };
    const auto each = [&](const spv_parsed_instruction_t& parsed) { return read(parsed), SPV_SUCCESS; };
    if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Parse(target.code, accept, each))
      throw std::runtime_error("a module is not SPIR-V");
    for (const auto& [from, label] : branches_) target.edges[from].push_back(blocks_.at(label));
    for (const auto& [header, label] : latches_) target.blocks[header].latch = blocks_.at(label);
  }

 private:
  void read(const spv_parsed_instruction_t& parsed) {
    const std::span<const std::uint32_t> it(parsed.words, parsed.num_words);
    const auto opcode = static_cast<Op>(parsed.opcode);
    const int current = static_cast<int>(module_.blocks.size()) - 1;
    const std::size_t here = std::exchange(end_, end_ + it.size());
    types_[parsed.result_id] = parsed.type_id;
    places_[parsed.result_id] = here;
    if (opcode == Op::OpConvertUToPtr) note_offsets(it[3]);
    if (module_.first_type_ == 0 && opcode >= Op::OpTypeVoid && opcode <= Op::OpTypeForwardPointer)
      module_.first_type_ = here;
    switch (opcode) {
      case Op::OpEntryPoint: module_.entry_point_ = here, entry_function_ = it[2]; break;
      case Op::OpExecutionMode:
        if (static_cast<spv::ExecutionMode>(it[2]) == spv::ExecutionMode::LocalSize) module_.group_size = it[3];
        break;
      case Op::OpTypeInt:
      case Op::OpTypeFloat: sizes_[it[1]] = static_cast<int>(it[2] / 8); break;
      case Op::OpTypeVector: sizes_[it[1]] = sizes_[it[2]] * static_cast<int>(it[3]); break;
      case Op::OpTypePointer: pointers_[it[1]] = {static_cast<spv::StorageClass>(it[2]), it[3]}; break;
      case Op::OpFunction:
        if (module_.first_function_ == 0) module_.first_function_ = here;
        if (it[2] == entry_function_) module_.entry = current + 1;
        module_.edges[0].push_back(current + 1);
        break;
      case Op::OpLabel:
        blocks_[it[1]] = current + 1;
        module_.blocks.push_back({.start = end_});
        module_.edges.emplace_back();
        break;
      case Op::OpPhi:
      case Op::OpVariable: module_.blocks.back().start = end_; break;
      case Op::OpLoopMerge: latches_.emplace_back(current, it[2]); break;
      case Op::OpBranch: branches_.emplace_back(current, it[1]); break;
      case Op::OpBranchConditional: branches_.insert(branches_.end(), {{current, it[2]}, {current, it[3]}}); break;
      case Op::OpSwitch:
        for (std::size_t at = 2; at < it.size(); at += 2) branches_.emplace_back(current, it[at]);
        break;
      case Op::OpLoad: access(it[3]); break;
      case Op::OpStore:
      case Op::OpAtomicStore: access(it[1]); break;
      case Op::OpConstant:
        if (static_cast<spv::Scope>(it[3]) == spv::Scope::Subgroup) subgroup_scopes_.insert(it[2]);
        break;
      case Op::OpControlBarrier:
        if (subgroup_scopes_.contains(it[1])) module_.subgroup_barriers_.push_back(here);
        [[fallthrough]];
      case Op::OpFunctionCall: module_.blocks.back().has_effects = true; break;
      case Op::OpLine: break;
      default:
        if ((opcode >= Op::OpAtomicLoad && opcode <= Op::OpAtomicXor) || opcode == Op::OpAtomicFAddEXT) access(it[3]);
        ++module_.blocks.back().size;
    }
  }

  /// In the sum that makes an address.
  // NOLINTNEXTLINE(misc-no-recursion)
  void note_offsets(std::uint32_t term) {
    const std::size_t at = places_[term];
    const auto opcode = static_cast<Op>(module_.code[at] & spv::OpCodeMask);
    if (opcode == Op::OpUConvert) module_.offsets_.insert(at);
    if (opcode == Op::OpIAdd) note_offsets(module_.code[at + 4]);
    if (opcode == Op::OpIMul) note_offsets(module_.code[at + 3]);
  }

  void access(std::uint32_t pointer) {
    using enum spv::StorageClass;
    const auto [storage, target] = pointers_[types_[pointer]];
    const bool is_buffer = storage == PhysicalStorageBuffer || storage == StorageBuffer;
    module_block& block = module_.blocks.back();
    block.bytes += is_buffer ? sizes_[target] : 0;
    block.has_effects = block.has_effects || is_buffer || storage == Workgroup;
  }

  module& module_;
  std::size_t end_ = 5;
  std::uint32_t entry_function_ = 0;
  std::map<std::uint32_t, std::uint32_t> types_;
  std::map<std::uint32_t, std::size_t> places_;
  std::set<std::uint32_t> subgroup_scopes_;
  std::map<std::uint32_t, int> sizes_, blocks_;
  std::map<std::uint32_t, std::pair<spv::StorageClass, std::uint32_t>> pointers_;
  std::vector<std::pair<int, std::uint32_t>> branches_, latches_;
};

/// New instructions for a module. It declares types that the module may have already, which Mesa allows.
class addition {
 public:
  explicit addition(const module& original) : module_(original), bound_(original.code[3]) {
    for (const auto needed : {spv::Capability::PhysicalStorageBufferAddresses, spv::Capability::GroupNonUniformBallot})
      put(5, Op::OpCapability, needed);
  }

  template <class... Operands> void put(std::size_t place, Op opcode, Operands... operands) {
    const auto first = static_cast<std::uint32_t>((sizeof...(operands) + 1) << 16) | static_cast<std::uint32_t>(opcode);
    added_[place].append_range(words{first, static_cast<std::uint32_t>(operands)...});
  }

  template <class... Operands>
  std::uint32_t value(std::size_t place, Op opcode, std::uint32_t type, Operands... operands) {
    put(place, opcode, type, bound_, operands...);
    return bound_++;
  }

  template <class... Operands> std::uint32_t type(Op opcode, Operands... operands) {
    put(declarations, opcode, bound_, operands...);
    return bound_++;
  }

  std::uint32_t new_id() { return bound_++; }
  template <class Number> std::uint32_t number(Number given) {
    return value(declarations, Op::OpConstant, word, given);
  }

  /// Of a word at an address.
  std::uint32_t pointer(std::size_t place, std::uint32_t low, std::uint32_t high) {
    return value(place, Op::OpBitcast, pointer_, value(place, Op::OpCompositeConstruct, pair_, low, high));
  }

  std::uint32_t input(std::size_t place, spv::BuiltIn which, std::uint32_t of) {
    const std::uint32_t variable = value(
        declarations, Op::OpVariable, type(Op::OpTypePointer, spv::StorageClass::Input, of), spv::StorageClass::Input);
    put(module_.first_type_, Op::OpDecorate, variable, spv::Decoration::BuiltIn, which);
    inputs_.push_back(variable);
    return value(place, Op::OpLoad, of, variable);
  }

  [[nodiscard]] words finish(words result) {
    result[3] = bound_;
    added_[module_.entry_point_ + (result[module_.entry_point_] >> 16)] = inputs_;
    result[module_.entry_point_] += static_cast<std::uint32_t>(inputs_.size()) << 16;
    for (const auto& [place, more] : added_ | std::views::reverse)
      result.insert_range(result.begin() + static_cast<std::ptrdiff_t>(place), more);
    return result;
  }

 private:
  const module& module_;
  std::uint32_t bound_;
  std::map<std::size_t, words> added_;
  words inputs_;

 public:
  const std::size_t declarations = module_.first_function_, end = module_.code.size();
  const std::uint32_t word = type(Op::OpTypeInt, 32, 0);

 private:
  std::uint32_t pair_ = type(Op::OpTypeVector, word, 2);
  std::uint32_t pointer_ = type(Op::OpTypePointer, spv::StorageClass::PhysicalStorageBuffer, word);
};

module::module(words given) :code(std::move(given)), blocks(1), edges(1) { module_reader(*this); }

words module::with_counters(tally* tallies) const {
  addition to(*this);
  const std::size_t at = to.end;
  const std::uint32_t word = to.word, none = to.type(Op::OpTypeVoid), truth = to.type(Op::OpTypeBool);
  const std::uint32_t lanes = to.number(spv::Scope::Subgroup), device = to.number(spv::Scope::Device);
  const std::uint32_t zero = to.number(0), yes = to.value(to.declarations, Op::OpConstantTrue, truth);

  const std::uint32_t count =
      to.value(at, Op::OpFunction, none, 0, to.type(Op::OpTypeFunction, none, word, word, truth));
  const std::uint32_t low = to.value(at, Op::OpFunctionParameter, word),
                      high = to.value(at, Op::OpFunctionParameter, word);
  const std::uint32_t counts = to.value(at, Op::OpFunctionParameter, truth), adding = to.new_id(), after = to.new_id();
  to.put(at, Op::OpLabel, to.new_id());
  const std::uint32_t active =
      to.value(at, Op::OpGroupNonUniformBallot, to.type(Op::OpTypeVector, word, 4), lanes, yes);
  const std::uint32_t invocations =
      to.value(at, Op::OpGroupNonUniformBallotBitCount, word, lanes, spv::GroupOperation::Reduce, active);
  const std::uint32_t is_first = to.value(at, Op::OpGroupNonUniformElect, truth, lanes);
  const std::uint32_t adds = to.value(at, Op::OpLogicalAnd, truth, is_first, counts);
  to.put(at, Op::OpSelectionMerge, after, 0);
  to.put(at, Op::OpBranchConditional, adds, adding, after);
  to.put(at, Op::OpLabel, adding);
  const std::uint32_t offset =
      to.value(at, Op::OpIMul, word, to.input(at, spv::BuiltIn::SubgroupId, word), to.number(sizeof(tally)));
  const std::uint32_t first = to.value(at, Op::OpIAdd, word, low, offset);
  const std::uint32_t second = to.value(at, Op::OpIAdd, word, first, to.number(offsetof(tally, invocations)));
  to.value(at, Op::OpAtomicIAdd, word, to.pointer(at, first, high), device, zero, to.number(1));
  to.value(at, Op::OpAtomicIAdd, word, to.pointer(at, second, high), device, zero, invocations);
  to.put(at, Op::OpBranch, after);
  to.put(at, Op::OpLabel, after);
  to.put(at, Op::OpReturn);
  to.put(at, Op::OpFunctionEnd);

  const auto call = [&](std::size_t place, std::size_t block, std::uint32_t condition) {
    const auto address = reinterpret_cast<std::uintptr_t>(tallies + (block * most_subgroups));
    to.value(place, Op::OpFunctionCall, none, count, to.number(address), to.number(address >> 32), condition);
  };
  for (std::size_t block = 1; block < blocks.size(); ++block) call(blocks[block].start, block, yes);

  const std::size_t start = blocks[entry].start;
  const std::uint32_t group = to.input(start, spv::BuiltIn::WorkgroupId, to.type(Op::OpTypeVector, word, 3));
  std::uint32_t any = zero;
  for (int axis = 0; axis < 3; ++axis)
    any = to.value(start, Op::OpBitwiseOr, word, any, to.value(start, Op::OpCompositeExtract, word, group, axis));
  call(start, blocks.size(), to.value(start, Op::OpIEqual, truth, any, zero));

  // Lavapipe takes a subgroup's barrier for the whole group's. Its lanes run in step, so a memory barrier is enough.
  words patched = code;
  for (const std::size_t barrier : subgroup_barriers_) {
    patched[barrier] = (1U << 16) | static_cast<std::uint32_t>(Op::OpNop);
    patched[barrier + 1] = (3U << 16) | static_cast<std::uint32_t>(Op::OpMemoryBarrier);
  }
  // It also makes the loads of the trip after a loop's last, and an index of -1 must stay near its buffer.
  for (const std::size_t offset : offsets_) patched[offset] = (4U << 16) | static_cast<std::uint32_t>(Op::OpSConvert);
  return to.finish(patched);
}

words module::with_markers(std::span<const int> marked) const {
  addition to(*this);
  const auto access = spv::MemoryAccessMask::Volatile | spv::MemoryAccessMask::Aligned;
  for (const int block : marked) {
    const std::size_t at = blocks[block].start;
    const std::uint32_t place = to.pointer(at, to.number(4096), to.number(0));
    const std::uint32_t old = to.value(at, Op::OpLoad, to.word, place, access, 4);
    const std::uint32_t changed = to.value(at, Op::OpBitwiseXor, to.word, old, to.number(marker_base + block));
    to.put(at, Op::OpStore, place, changed, access, 4);
  }
  return to.finish(code);
}

}  // namespace bench::isa
