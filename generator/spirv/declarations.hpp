// Declares types, constants, variables and the kernel's memory, each when it is first used. An instruction's `scratch`
// is its id. A scalar narrower than a word is held in a word, extended by its own sign.
#pragma once

#include <cstdint>

#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/spirv/sections.hpp>

namespace sheen::generator::spirv {

class declarations {
 public:
  constexpr declarations(ir::builder& from, ir::source_map& source, sections& out, int group_size)
      : code_(from.code), block_(from.block), source_(source), out_(out), group_size_(group_size) {
    out.declarations.put(SpvOpTypeInt, word, 32, 0);
    for (int of = static_cast<int>(ir::int8); of <= static_cast<int>(ir::int32); ++of) types[of] = word;
  }

  constexpr id id_of(ir::value each) { return at_[each].scratch ? at_[each].scratch : declare(each); }
  constexpr id number(std::int64_t given) { return id_of(code_.number(given)); }

  constexpr id type_of(ir::type of) {
    id& known = types[static_cast<int>(of)];
    if (known) return known;
    known = out_.bound++;
    switch (of) {
      case ir::none: out_.declarations.put(SpvOpTypeVoid, known); break;
      case ir::boolean: out_.declarations.put(SpvOpTypeBool, known); break;
      case ir::int64: out_.declarations.put(SpvOpTypeInt, known, 64, 0); break;
      case ir::float32:
      case ir::float64: out_.declarations.put(SpvOpTypeFloat, known, 8 * ir::size_of(of)); break;
      default: out_.declarations.put(SpvOpTypeVector, known, word, ir::size_of(of) / 4);
    }
    return known;
  }

  constexpr id pointer_to(SpvStorageClass storage, id target) {
    id& known = derived_[target, storage];
    if (!known) out_.declarations.put(SpvOpTypePointer, known = out_.bound++, storage, target);
    return known;
  }

  /// A structure without a layout, or a function type, whose first member is then the result.
  constexpr id compound_type(SpvOp code, const list<id>& members) {
    id& known = compounds_[code, member_lists_(members)];
    if (known) return known;
    const int head = out_.declarations.size;
    out_.declarations.put(code, known = out_.bound++);
    for (const id each : members) out_.declarations.append(head, each);
    return known;
  }

  constexpr id variable(id type, position named = {}) {
    const id made = out_.bound++;
    out_.variables.put(SpvOpVariable, pointer_to(SpvStorageClassFunction, type), made, SpvStorageClassFunction);
    if (named) name(made, named);
    return made;
  }

  constexpr void name(id target, position named) { out_.names.put_text(SpvOpName, target, source_.name_at(named)); }

  /// Of a buffer as an array of `of`. It is a pointer of the type `view_type`.
  constexpr id view(ir::value memory, ir::type of) {
    id& known = views_[(memory * 16) + static_cast<int>(of), function_];
    if (known) return known;
    const ir::memory_object& object = code_.object_of(memory);
    const id address = object.kind == ir::space::arguments ? block_address() : address_at(object);
    out_.prologue.put(SpvOpBitcast, view_type(of, object.is_writable), known = out_.bound++, address);
    return known;
  }

  constexpr id view_type(ir::type of, bool is_writable) {
    id& known = view_types_[static_cast<int>(of)][is_writable];
    if (known) return known;
    const id array = out_.bound++;
    out_.declarations.put(SpvOpTypeRuntimeArray, array, type_of(of));
    const id block = block_of(array, ir::size_of(of));
    // Coherence lets the threads of a group see each other's stores after a barrier.
    if (!is_writable || code_.threads.shares_outputs)
      out_.annotations.put(SpvOpMemberDecorate, block, 0,
                           is_writable ? SpvDecorationCoherent : SpvDecorationNonWritable);
    return known = pointer_to(SpvStorageClassPhysicalStorageBuffer, block);
  }

  /// Lets a pointer type step from one item to the next.
  constexpr void add_stride(id pointer, int stride) {
    if (std::exchange(derived_[pointer, SpvStorageClassMax], stride) == 0)
      out_.annotations.put(SpvOpDecorate, pointer, SpvDecorationArrayStride, stride);
  }

  constexpr void require(SpvCapability capability) {
    if (!capabilities.contains(capability)) capabilities.push(capability);
  }

  /// Lets a specialisation constant stand for the size that the module declares.
  constexpr id group_size() {
    if (invocations_) return invocations_;
    const bool is_rounded = code_.threads.lane != 0;
    invocations_ =
        specialization(kernel_abi::invocation_count_constant,
                       is_rounded ? (group_size_ + usual_subgroup - 1) / usual_subgroup * usual_subgroup : group_size_);
    const id one = number(1), type = triple(), size = out_.bound++;
    out_.declarations.put(SpvOpSpecConstantComposite, type, size, invocations_, one, one);
    out_.annotations.put(SpvOpDecorate, size, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
    return invocations_;
  }

  /// Forgets what was loaded at the start of the last one.
  constexpr void begin_function() {
    ++function_;
    while (!loaded_.empty()) at_[loaded_.pop()].scratch = 0;
  }

 private:
  ir::kernel& code_;
  ir::argument_block& block_;
  ir::source_map& source_;
  sections& out_;

 public:
  const id word = out_.bound++;
  id types[static_cast<int>(ir::float64) + 1]{};  ///< Zero until it is declared.
  list<id> globals;
  list<SpvCapability> capabilities;  ///< Beyond those that the types show.

 private:
  static constexpr int usual_subgroup = 32;

  constexpr id declare(ir::value each) {
    ir::instruction& it = at_[each];
    switch (it.code) {
      case ir::opcode::constant: return it.scratch = constant(it.of, it.bits);
      case ir::opcode::variable:
        return it.scratch = variable(
                   it.bits ? array_of(type_of(it.of), number(static_cast<int>(it.bits))) : type_of(it.of), it.named);
      case ir::opcode::element: {
        const id type = pointer_to(SpvStorageClassFunction, type_of(it.of));
        const id array = id_of(it.a), index = number(static_cast<int>(it.bits));
        out_.prologue.put(SpvOpAccessChain, type, it.scratch = out_.bound++, array, index);
        return it.scratch;
      }
      case ir::opcode::global:
        return it.scratch = global(SpvStorageClassPrivate, word,
                                   ir::global(it.bits) == ir::global::failure ? kernel_abi::failure_flag_id : 0);
      case ir::opcode::memory:
        return it.scratch = code_.object_of(each).kind == ir::space::table ? table(each) : shared(each);
      case ir::opcode::argument: loaded_.push(each); return it.scratch = argument(static_cast<int>(it.bits));
      default: return it.scratch = built_in(ir::built_in(it.bits), it.scale);
    }
  }

  constexpr id constant(ir::type of, std::uint64_t bits) {
    const id type = type_of(of), made = out_.bound++;
    if (of == ir::boolean) {
      out_.declarations.put(bits ? SpvOpConstantTrue : SpvOpConstantFalse, type, made);
    } else if (of >= ir::int64) {
      out_.declarations.put(SpvOpConstant, type, made, bits, bits >> 32);
    } else {
      out_.declarations.put(SpvOpConstant, type, made, bits);
    }
    return made;
  }

  /// Each is a new type, so that one with a layout is never that of a local variable.
  constexpr id array_of(id element, id length) {
    out_.declarations.put(SpvOpTypeArray, out_.bound, element, length);
    return out_.bound++;
  }

  constexpr id triple() {
    if (!triple_) out_.declarations.put(SpvOpTypeVector, triple_ = out_.bound++, word, 3);
    return triple_;
  }

  /// An interface block of one array.
  constexpr id block_of(id array, int stride) {
    const id block = out_.bound++;
    out_.declarations.put(SpvOpTypeStruct, block, array);
    out_.annotations.put(SpvOpDecorate, array, SpvDecorationArrayStride, stride);
    out_.annotations.put(SpvOpDecorate, block, SpvDecorationBlock);
    out_.annotations.put(SpvOpMemberDecorate, block, 0, SpvDecorationOffset, 0);
    return block;
  }

  constexpr id global(SpvStorageClass storage, id type, id reserved = 0) {
    const id pointer = pointer_to(storage, type);
    globals.push(reserved ? reserved : out_.bound++);
    out_.declarations.put(SpvOpVariable, pointer, globals.back(), storage);
    return globals.back();
  }

  constexpr id table(ir::value memory) {
    const ir::memory_object& object = code_.object_of(memory);
    list<id> items;
    for (int i = 0; 4 * i < object.size; ++i) items.push(number(code_.data[object.number + i]));
    if (object.is_padded) items.push(number(0));
    const id type = array_of(word, number(items.size())), contents = out_.bound++;
    const int head = out_.declarations.size;
    out_.declarations.put(SpvOpConstantComposite, type, contents);
    for (const id each : items) out_.declarations.append(head, each);
    const id made = global(SpvStorageClassPrivate, type);
    out_.declarations.append(out_.declarations.size - 4, contents);
    out_.annotations.put(SpvOpDecorate, made, SpvDecorationNonWritable);
    return made;
  }

  constexpr id shared(ir::value memory) {
    const ir::memory_object& object = code_.object_of(memory);
    id length = number(object.size / object.unit);
    if (object.is_per_subgroup) length = specialized(SpvOpIMul, length, built_in(ir::built_in::subgroup_count, 0));
    const id made =
        global(SpvStorageClassWorkgroup, array_of(type_of(object.unit == 8 ? ir::int64 : ir::int32), length));
    if (at_[memory].named) name(made, at_[memory].named);
    return made;
  }

  constexpr id specialization(kernel_abi::specialization which, int usual) {
    id& known = specializations_[which];
    if (known) return known;
    out_.declarations.put(SpvOpSpecConstant, word, known = out_.bound++, usual);
    out_.annotations.put(SpvOpDecorate, known, SpvDecorationSpecId, which);
    return known;
  }

  constexpr id specialized(SpvOp code, id a, id b) {
    out_.declarations.put(SpvOpSpecConstantOp, word, out_.bound, code, a, b);
    return out_.bound++;
  }

  constexpr id built_in(ir::built_in which, int axis_or_default) {
    using enum ir::built_in;
    switch (which) {
      case invocation: return input(SpvBuiltInGlobalInvocationId, 0);
      case group_position: return input(SpvBuiltInWorkgroupId, axis_or_default);
      case local_index: return input(SpvBuiltInLocalInvocationIndex);
      case lane: return input(SpvBuiltInSubgroupLocalInvocationId);
      case subgroup: return input(SpvBuiltInSubgroupId);
      case subgroup_size: return specialization(kernel_abi::subgroup_size_constant, usual_subgroup);
      case segment_length: return specialization(kernel_abi::segment_length_constant, axis_or_default);
      case strip_length: return specialization(kernel_abi::strip_length_constant, axis_or_default);
      case has_alarm: return specialization(kernel_abi::alarm_constant, 0);
      case has_whole_segments: return specialization(kernel_abi::whole_segments_constant, 0);
      case has_float_atomics: return specialization(kernel_abi::float_atomics_constant, 0);
      case group_size: return this->group_size();
      default: {
        const id invocations = this->group_size();
        return specialized(SpvOpUDiv, invocations, built_in(subgroup_size, 0));
      }
    }
  }

  /// With an axis, it is a vector. Only the entry point has these.
  constexpr id input(SpvBuiltIn which, int axis = -1) {
    id& loaded = inputs_[which];
    if (!loaded) {
      const id type = axis < 0 ? word : triple(), declared = global(SpvStorageClassInput, type);
      out_.annotations.put(SpvOpDecorate, declared, SpvDecorationBuiltIn, which);
      out_.prologue.put(SpvOpLoad, type, loaded = out_.bound++, declared);
    }
    if (axis < 0) return loaded;
    out_.prologue.put(SpvOpCompositeExtract, word, out_.bound, loaded, axis);
    return out_.bound++;
  }

  constexpr id argument(int index) {
    if (!block_.is_in_buffer()) return push_constant(index);
    if (!arguments_) arguments_ = code_.memory({.kind = ir::space::arguments});
    const id place = prologue_chain(SpvStorageClassPhysicalStorageBuffer, view(arguments_, ir::int32), index);
    out_.prologue.put(SpvOpLoad, word, out_.bound, place, SpvMemoryAccessAlignedMask, 4);
    return out_.bound++;
  }

  constexpr id push_constant(int index) {
    if (!constants_) {
      const id array = array_of(word, number(block_.is_in_buffer() ? 2 : block_.size / 4));
      constants_ = global(SpvStorageClassPushConstant, block_of(array, 4));
    }
    const id place = prologue_chain(SpvStorageClassPushConstant, constants_, index);
    out_.prologue.put(SpvOpLoad, word, out_.bound, place);
    return out_.bound++;
  }

  constexpr id prologue_chain(SpvStorageClass storage, id base, int index) {
    const id type = pointer_to(storage, word), member = number(0), element = number(index);
    out_.prologue.put(SpvOpAccessChain, type, out_.bound, base, member, element);
    return out_.bound++;
  }

  constexpr id block_address() {
    id& known = addresses_[-1, function_];
    if (known) return known;
    const id low = push_constant(0);
    return known = pair(low, push_constant(1));
  }

  constexpr id address_at(const ir::memory_object& object) {
    const int first = object.kind == ir::space::array
                          ? block_.first_word(object.number)
                          : static_cast<int>((object.kind == ir::space::report  ? block_.report_offset
                                              : object.kind == ir::space::alarm ? block_.alarm_offset
                                                                                : block_.tables_offset) /
                                             4);
    id& known = addresses_[first, function_];
    if (known) return known;
    const id low = id_of(block_.word(first));
    return known = pair(low, id_of(block_.word(first + 1)));
  }

  constexpr id pair(id low, id high) {
    const id type = type_of(ir::int32x2);
    out_.prologue.put(SpvOpCompositeConstruct, type, out_.bound, low, high);
    return out_.bound++;
  }

  items_of<ir::instruction>& at_ = code_.at;
  int group_size_;
  int function_ = 0;
  list<ir::value> loaded_;
  ir::value arguments_{};
  id constants_ = 0, triple_ = 0, invocations_ = 0;
  id view_types_[static_cast<int>(ir::float64) + 1][2]{};
  id specializations_[kernel_abi::float_atomics_constant + 1]{};
  generator::table<id> derived_, compounds_, views_, addresses_, inputs_;
  numbering member_lists_;
};

}  // namespace sheen::generator::spirv
