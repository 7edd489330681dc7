// Writes a kernel as a SPIR-V module, once its accesses are to words and its dead code is gone.
//
// A result or a carried value goes through a variable, as in glslang's output, so there are no phi nodes.
#pragma once

#include <cstdint>
#include <span>

#include <sheen/generator/spirv/control_flow.hpp>
#include <sheen/generator/spirv/opcodes.hpp>
#include <sheen/generator/spirv/stand_ins.hpp>

namespace sheen::generator::spirv {

/// Whether a module has an optional type, and the first code that computes with it.
struct type_use {
  bool is_declared = false;
  position first{};
  ir::value earliest{};
};

class emitter {
 public:
  constexpr emitter(ir::builder& from, ir::source_map& source, int group_size)
      : kernel_(from.code), source_(source), group_size_(group_size), declared_(from, source, out_, group_size) {}
  emitter(const emitter&) = delete;
  emitter& operator=(const emitter&) = delete;
  constexpr ~emitter() { delete &out_; }

  /// With `is_resizable`, the loader may choose the size of a group.
  constexpr std::span<const std::uint32_t> write(bool is_resizable, kernel_abi::record_writer& record) {
    if (is_resizable) declared_.group_size();
    if (kernel_.threads.lane) declared_.require(SpvCapabilityGroupNonUniform);
    // Drivers lay shared arrays out in this order, and reach those that stay aligned a vector at a time.
    for (int i = 1; i < kernel_.objects.size(); ++i) {
      const ir::memory_object& it = kernel_.objects[i];
      if (it.kind == ir::space::shared && it.size % 16 == 0 && kernel_.is_used(it.self)) declared_.id_of(it.self);
    }
    for (const ir::function& each : kernel_.functions) {
      if (kernel_.is_used(each.self)) write_function(each);
    }
    integers.is_declared = declared_.types[static_cast<int>(ir::int64)] != 0;
    floats.is_declared = declared_.types[static_cast<int>(ir::float64)] != 0;
    write_preamble();
    return out_.join(record);
  }

  type_use integers, floats;  ///< Of 64 bits.

 private:
  using value = ir::value;
  using opcode = ir::opcode;

  constexpr void write_preamble() {
    section& to = out_.preamble;
    const id entry = at_[kernel_.functions.back().self].scratch;
    to.put(SpvOpCapability, SpvCapabilityShader);
    to.put(SpvOpCapability, SpvCapabilityPhysicalStorageBufferAddresses);
    if (integers.is_declared) to.put(SpvOpCapability, SpvCapabilityInt64);
    if (floats.is_declared) to.put(SpvOpCapability, SpvCapabilityFloat64);
    for (const SpvCapability each : declared_.capabilities) to.put(SpvOpCapability, each);
    to.put_text(SpvOpExtInstImport, kernel_abi::instruction_set_id, "GLSL.std.450");
    to.put(SpvOpMemoryModel, SpvAddressingModelPhysicalStorageBuffer64, SpvMemoryModelGLSL450);
    const int head = to.size;
    to.put(SpvOpEntryPoint, SpvExecutionModelGLCompute, entry);
    to.append_text(head, "main");
    for (const id each : declared_.globals) to.append(head, each);
    to.put(SpvOpExecutionMode, entry, SpvExecutionModeLocalSize, group_size_, 1, 1);
  }

  /// A function's `scale` is the type of its result.
  constexpr void write_function(const ir::function& whole) {
    ir::instruction& self = at_[whole.self];
    list<id> types;
    for (int i = at_[whole.last].operands; operands_[i]; ++i) types.push(declared_.type_of(at_[operands_[i]].of));
    self.scale = self.of == ir::results ? declared_.compound_type(SpvOpTypeStruct, types) : declared_.type_of(self.of);
    types.truncate(0);
    types.push(self.scale);
    for (int i = whole.parameters; operands_[i]; ++i) types.push(declared_.type_of(at_[operands_[i]].of));
    const id type = declared_.compound_type(SpvOpTypeFunction, types);
    self.scratch = id_for(whole);
    code_.put(SpvOpFunction, self.scale, self.scratch, SpvFunctionControlMaskNone, type);
    if (!whole.label.empty()) out_.names.put_text(SpvOpName, self.scratch, whole.label);
    if (self.named) declared_.name(self.scratch, self.named);
    for (int i = whole.parameters; operands_[i]; ++i) {
      ir::instruction& parameter = at_[operands_[i]];
      code_.put(SpvOpFunctionParameter, types[1 + i - whole.parameters], parameter.scratch = out_.bound++);
      if (parameter.named) declared_.name(parameter.scratch, parameter.named);
    }
    code_.put(SpvOpLabel, out_.bound++);
    declared_.begin_function();
    const int start = out_.insertions.size();
    out_.insertions.push({code_.size, {}});
    where_ = {};
    write_body(whole);
    const value first = operands_[at_[whole.last].operands];
    first ? code_.put(SpvOpReturnValue, self.of == ir::results
                                            ? with_operands(SpvOpCompositeConstruct, self.scale, at_[whole.last])
                                            : declared_.id_of(first))
          : code_.put(SpvOpReturn);
    code_.put(SpvOpFunctionEnd);
    out_.insert_prologue(start);
  }

  /// The library has a function for each mode of its callers, of which only one can have the reserved id.
  constexpr id id_for(const ir::function& whole) {
    const std::optional<kernel_abi::stand_in> which = stand_in_for(whole.stands_for);
    const id reserved = which ? static_cast<id>(kernel_abi::id_of(*which, at_[whole.self].of == ir::float64)) : 0;
    return reserved && !std::exchange(is_taken_[reserved], true) ? reserved : out_.bound++;
  }

  constexpr void write_body(const ir::function& whole) {
    for (value each = at_[whole.self].next; each != whole.last; each = at_[each].next) {
      ir::instruction& it = at_[each];
      if (it.code >= opcode::if_) {
        control_.write(each);
        where_ = {};
        continue;
      }
      if (it.where != where_ && it.where && it.code != opcode::copy) locate(it.where);
      if (it.of >= ir::int64 && it.where) note_use(it.of == ir::int64 ? integers : floats, each);
      if (it.code > opcode::greater_equal || it.code == opcode::marker ||
          (it.code == opcode::remainder && it.is_signed) || (it.is_exact && it.code == opcode::shift_right)) {
        it.scratch = write_other(it);
      } else {
        const ir::instruction& a = at_[it.a];
        const SpvOp code = operators[static_cast<int>(it.code) - static_cast<int>(opcode::negate)]
                                    [a.of == ir::boolean                          ? 3
                                     : a.of == ir::float32 || a.of == ir::float64 ? 2
                                                                                  : it.is_signed];
        const id type = types_[static_cast<int>(it.of)] ? types_[static_cast<int>(it.of)] : declared_.type_of(it.of);
        const id first = a.scratch ? a.scratch : declared_.id_of(it.a);
        const id second = at_[it.b].scratch || !it.b ? at_[it.b].scratch : declared_.id_of(it.b);
        it.b ? code_.put(code, type, it.scratch = out_.bound++, first, second)
             : code_.put(code, type, it.scratch = out_.bound++, first);
        if (it.is_exact) out_.annotations.put(SpvOpDecorate, it.scratch, SpvDecorationNoContraction);
      }
      // An instruction that only renames a value has no id of its own.
      if (it.named && it.scratch == out_.bound - 1) declared_.name(it.scratch, it.named);
    }
  }

  constexpr void note_use(type_use& use, value each) const {
    if (!use.earliest || each < use.earliest) use = {true, at_[each].where, each};
  }

  // Only a file's own name is kept: its folder would make the module depend on where it was built.
  constexpr void locate(position where) {
    const ir::source_map::place found = source_.locate(where_ = where);
    id& file = files_[found.file];
    if (!file) out_.strings.put_text(SpvOpString, file = out_.bound++, source_.file_name(found.file));
    code_.put(SpvOpLine, file, found.line, found.column);
  }

  template <class... Words> constexpr id compute(SpvOp code, id type, Words... operands) {
    code_.put(code, type, out_.bound, operands...);
    return out_.bound++;
  }

  constexpr id reserved_constant(id which, int number) {
    if (!std::exchange(is_taken_[which], true)) out_.declarations.put(SpvOpConstant, declared_.word, which, number);
    return which;
  }

  constexpr id exact(id made) {
    out_.annotations.put(SpvOpDecorate, made, SpvDecorationNoContraction);
    return made;
  }

  constexpr id with_operands(SpvOp code, id type, const ir::instruction& it, id first = 0) {
    for (int i = it.operands; operands_[i]; ++i) declared_.id_of(operands_[i]);
    const int head = code_.size;
    const id made = first ? compute(code, type, first) : compute(code, type);
    for (int i = it.operands; operands_[i]; ++i) code_.append(head, at_[operands_[i]].scratch);
    return made;
  }

  /// Gives its id, if it has one.
  constexpr id write_other(ir::instruction& it) {
    switch (it.code) {
      case opcode::copy: return declared_.id_of(it.a);
      case opcode::yield: code_.put(SpvOpStore, variable_of(at_[it.a]), declared_.id_of(it.b)); return 0;
      case opcode::result:
      case opcode::carried: return compute(SpvOpLoad, declared_.type_of(it.of), variable_of(it));
      case opcode::call: return with_operands(SpvOpFunctionCall, at_[it.a].scale, it, at_[it.a].scratch);
      case opcode::construct: return with_operands(SpvOpCompositeConstruct, declared_.type_of(it.of), it);
      case opcode::load:
      case opcode::store:
      case opcode::read:
      case opcode::write: return move(it);
      case opcode::atomic: return atomic(it);
      case opcode::barrier: barrier(ir::level(it.bits), it.releases); return 0;
      default: return it.of == ir::none ? 0 : write_operation(it);
    }
  }

  constexpr id write_operation(const ir::instruction& it) {
    const id type = declared_.type_of(it.of);
    const id a = declared_.id_of(it.a);
    const id b = it.b ? declared_.id_of(it.b) : 0;
    const id c = it.c ? declared_.id_of(it.c) : 0;
    switch (it.code) {
      case opcode::convert: return convert(it, type, a);
      case opcode::bit_cast: return compute(SpvOpBitcast, type, a);
      case opcode::extract: return compute(SpvOpCompositeExtract, type, a, static_cast<int>(it.bits));
      case opcode::math: return math(math_function(it.bits), type, a, b, c);
      case opcode::shift_right: {
        const auto distance = static_cast<int>(at_[it.b].bits);
        const id marked = distance == 1 ? kernel_abi::exact_shift_by_1_id : kernel_abi::exact_shift_by_2_id;
        return compute(SpvOpShiftRightArithmetic, type, a, reserved_constant(marked, distance));
      }
      // OpSRem is undefined for negative operands in Vulkan.
      case opcode::remainder:
        return compute(SpvOpISub, type, a, compute(SpvOpIMul, type, compute(SpvOpSDiv, type, a, b), b));
      case opcode::ballot:
        declared_.require(SpvCapabilityGroupNonUniformBallot);
        return compute(SpvOpGroupNonUniformBallot, type, declared_.number(SpvScopeSubgroup), a);
      case opcode::shuffle:
        declared_.require(SpvCapabilityGroupNonUniformShuffle);
        return compute(SpvOpGroupNonUniformShuffle, type, declared_.number(SpvScopeSubgroup), a, b);
      default: return select(it, type, a, b, c);
    }
  }

  /// Under `fast_math`, the lesser or the greater of two floats is one instruction.
  constexpr id select(const ir::instruction& it, id type, id a, id b, id c) {
    const ir::instruction& test = at_[it.a];
    const bool is_straight = test.a == it.b && test.b == it.c;
    if (!test.is_plain || test.code < opcode::less || test.code > opcode::greater_equal ||
        !(is_straight || (test.a == it.c && test.b == it.b)))
      return compute(SpvOpSelect, type, a, b, c);
    return math((test.code < opcode::greater) == is_straight ? math_function::fmin : math_function::fmax, type, b, c,
                0);
  }

  /// It is kept in `scale`.
  constexpr id variable_of(ir::instruction& merged) {
    return merged.scale ? merged.scale : merged.scale = declared_.variable(declared_.type_of(merged.of));
  }

  constexpr id math(math_function which, id type, id a, id b, id c) {
    if (which == math_function::bit_count) return compute(SpvOpBitCount, type, a);
    if (which == math_function::bit_field) return compute(SpvOpBitFieldUExtract, type, a, b, c);
    if (which == math_function::multiply_high) {
      list<id> halves;
      halves.push(type);
      halves.push(type);
      return compute(SpvOpCompositeExtract, type,
                     compute(SpvOpUMulExtended, declared_.compound_type(SpvOpTypeStruct, halves), a, b), 1);
    }
    const int head = code_.size;
    const id made = compute(SpvOpExtInst, type, id{kernel_abi::instruction_set_id},
                            id{math_instructions[static_cast<int>(which)]}, a);
    if (b) code_.append(head, b);
    if (c) code_.append(head, c);
    return made;
  }

  constexpr id convert(const ir::instruction& it, id type, id a) {
    const ir::type from = at_[it.a].of;
    if (ir::is_float(from) || ir::is_float(it.of)) {
      if (from == ir::float32 && ir::is_narrow(it.of)) return normalize(low_bits_of(a), it.of);
      const bool is_signed = it.is_signed || ir::is_narrow(it.of);
      const id made = compute(!ir::is_float(from)    ? (is_signed ? SpvOpConvertSToF : SpvOpConvertUToF)
                              : !ir::is_float(it.of) ? (is_signed ? SpvOpConvertFToS : SpvOpConvertFToU)
                                                     : SpvOpFConvert,
                              type, a);
      if (it.is_exact) exact(made);
      return ir::is_narrow(it.of) ? normalize(made, it.of) : made;
    }
    if (from == ir::int64 || it.of == ir::int64) return compute(it.is_signed ? SpvOpSConvert : SpvOpUConvert, type, a);
    return it.of == ir::int32 || fits(at_[it.a], it.of) ? a : normalize(a, it.of);
  }

  /// Whether a word is already extended as a narrow type is held.
  [[nodiscard]] constexpr bool fits(const ir::instruction& it, ir::type to) const {
    if (it.of != ir::int32) return ir::size_of(it.of) < ir::size_of(to) && (it.of == ir::uint8 || to == ir::int16);
    return (to == ir::uint8 || to == ir::uint16) && it.code == opcode::shift_right && !it.is_signed &&
           at_[it.b].is_constant && at_[it.b].bits >= 32U - (8 * ir::size_of(to));
  }

  constexpr id normalize(id word, ir::type to) {
    const int spare = 32 - (8 * ir::size_of(to));
    const id type = declared_.word;
    if (to == ir::uint8 || to == ir::uint16)
      return compute(SpvOpBitwiseAnd, type, word, declared_.number(0xFFFFFFFFU >> spare));
    const id distance = declared_.number(spare);
    return compute(SpvOpShiftRightArithmetic, type, compute(SpvOpShiftLeftLogical, type, word, distance), distance);
  }

  // Adding 1.5 * 2^23 leaves a small whole number in the low bits. A GPU does that as fast as a conversion, and a
  // software driver several times faster.
  constexpr id low_bits_of(id small) {
    const id type = declared_.type_of(ir::float32);
    const id bias = declared_.id_of(kernel_.constant(ir::float32, 0x4B400000));
    return compute(SpvOpBitcast, declared_.word,
                   exact(compute(SpvOpFAdd, type, math(math_function::trunc, type, small, 0, 0), bias)));
  }

  [[nodiscard]] constexpr bool is_in_buffer(const ir::instruction& access) const {
    if (at_[access.a].code != opcode::memory) return false;
    const ir::space kind = kernel_.object_of(access.a).kind;
    return kind != ir::space::table && kind != ir::space::shared;
  }

  constexpr id pointer_for(const ir::instruction& it, ir::type of) {
    if (!it.b) return declared_.id_of(it.a);
    const id index = declared_.id_of(it.b);
    if (!is_in_buffer(it)) {
      const SpvStorageClass storage = at_[it.a].code != opcode::memory                   ? SpvStorageClassFunction
                                      : kernel_.object_of(it.a).kind == ir::space::table ? SpvStorageClassPrivate
                                                                                         : SpvStorageClassWorkgroup;
      const id type = declared_.pointer_to(storage, declared_.type_of(of));
      return compute(SpvOpAccessChain, type, declared_.id_of(it.a), index);
    }
    const id type = declared_.pointer_to(SpvStorageClassPhysicalStorageBuffer, declared_.type_of(of));
    const id member = declared_.number(0);
    const id first = compute(SpvOpAccessChain, type, declared_.view(it.a, of), member, index);
    if (it.bits == 0) return first;
    declared_.add_stride(type, it.scale);
    return compute(SpvOpPtrAccessChain, type, first, declared_.number(static_cast<std::int64_t>(it.bits) / it.scale));
  }

  constexpr id move(const ir::instruction& it) {
    const ir::type of = it.c ? at_[it.c].of : it.of;
    const id place = pointer_for(it, of);
    const id given = it.c ? declared_.id_of(it.c) : declared_.type_of(of);
    const int head = code_.size;
    const id made = it.c ? (code_.put(SpvOpStore, place, given), 0) : compute(SpvOpLoad, given, place);
    if (!is_in_buffer(it)) return made;
    code_.append(head, SpvMemoryAccessAlignedMask);
    code_.append(head, it.scale);
    return made;
  }

  constexpr id semantics(bool acquires, bool releases) {
    if (!acquires && !releases) return declared_.number(SpvMemorySemanticsMaskNone);
    const int order = !releases   ? SpvMemorySemanticsAcquireMask
                      : !acquires ? SpvMemorySemanticsReleaseMask
                                  : SpvMemorySemanticsAcquireReleaseMask;
    return declared_.number(order | SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask);
  }

  constexpr id atomic(const ir::instruction& it) {
    const ir::type of = it.c ? at_[it.c].of : it.of;
    if (of == ir::int64) declared_.require(SpvCapabilityInt64Atomics);
    if (it.is_plain) reserved_constant(kernel_abi::plain_access_id, 0);
    if (it.is_exact) reserved_constant(kernel_abi::float_addition_id, SpvScopeDevice);
    const id place = pointer_for(it, of);
    const id scope = it.is_exact ? kernel_abi::float_addition_id
                                 : declared_.number(is_in_buffer(it) ? SpvScopeDevice : SpvScopeWorkgroup);
    const id order = it.is_plain ? kernel_abi::plain_access_id : semantics(it.acquires, it.releases);
    const SpvOp code = atomics[static_cast<int>(it.update)][it.is_signed];
    if (!it.c) return compute(code, declared_.type_of(of), place, scope, order);
    const id operand = declared_.id_of(it.c);
    if (it.of == ir::none) return code_.put(code, place, scope, order, operand), 0;
    if (!it.operands) return compute(code, declared_.type_of(of), place, scope, order, operand);
    const id on_failure = semantics(it.acquires, false);
    return compute(code, declared_.type_of(of), place, scope, order, on_failure, operand,
                   declared_.id_of(operands_[it.operands]));
  }

  constexpr void barrier(ir::level among, bool orders_buffers) {
    const id scope = declared_.number(among == ir::level::group ? SpvScopeWorkgroup : SpvScopeSubgroup);
    code_.put(SpvOpControlBarrier, scope, scope,
              declared_.number(SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask |
                               (orders_buffers ? SpvMemorySemanticsUniformMemoryMask : SpvMemorySemanticsMaskNone)));
  }

  ir::kernel& kernel_;
  items_of<ir::instruction>& at_ = kernel_.at;
  const items_of<value>& operands_ = kernel_.operands;
  ir::source_map& source_;
  int group_size_;
  sections& out_ = *new sections;
  section& code_ = out_.code;
  declarations declared_;
  const id* types_ = declared_.types;
  control_flow control_{kernel_, declared_, out_};
  table<id> files_;
  position where_{};
  bool is_taken_[kernel_abi::first_free_id]{};
};

}  // namespace sheen::generator::spirv
