// Turns the functions of a module into the interpreter's instructions. A function comes after those that it calls.
#include <limits>
#include <unordered_map>
#include <utility>

#include "runtime/interpreter/declarations.hpp"
#include "runtime/interpreter/program.hpp"

namespace sheen::detail::interpreter {
namespace {

class decoder {
 public:
  decoder(program& decoded, std::uint32_t bound) : program_(decoded), ids_(decoded, bound) {}

  void read(SpvOp opcode, operands words) {
    if (ids_.declare(opcode, words) || read_control(opcode, words)) return;
    switch (opcode) {
      case SpvOpEntryPoint: entry_ = words[1]; break;
      case SpvOpLine: locate(ids_[words[0]].name + ':' + std::to_string(words[1])); break;
      case SpvOpAccessChain: access_chain(ids_.define(opcode, words)); break;
      case SpvOpPtrAccessChain: step_pointer(ids_.define(opcode, words)); break;
      case SpvOpLoad: load(result(opcode, words)); break;
      case SpvOpStore: store(words[0], words[1]); break;
      case SpvOpCompositeExtract: extract(ids_.define(opcode, words)); break;
      case SpvOpCompositeConstruct: construct(result(opcode, words)); break;
      case SpvOpBitcast: bit_cast(ids_.define(opcode, words)); break;
      case SpvOpExtInst: compute(action::extended, words[3], result(opcode, words), words.subspan(4)); break;
      case SpvOpUDiv:
      case SpvOpSDiv:
      case SpvOpUMod: compute(action::divide, opcode, result(opcode, words), words.subspan(2)); break;
      case SpvOpControlBarrier: barrier(ids_[words[0]].bits, ids_[words[2]].bits); break;
      case SpvOpGroupNonUniformBallot: compute(action::ballot, opcode, result(opcode, words), words.subspan(3)); break;
      case SpvOpGroupNonUniformShuffle:
        compute(action::shuffle, opcode, result(opcode, words), words.subspan(3));
        break;
      case SpvOpAtomicStore: atomic(opcode, words, 0); break;
      default:
        if (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) {
          result(opcode, words);
          atomic(opcode, words.subspan(2), words[1]);
        } else if (opcode >= SpvOpConvertFToU && opcode <= SpvOpBitCount) {
          arithmetic(result(opcode, words));
        } else {
          unsupported("opcode", opcode);
        }
    }
  }

  void finish() {
    program_.entry = ids_[entry_].position;
    for (instruction& each : code_) {
      if (each.what >= action::jump && each.what <= action::call) each.to = ids_[each.to].position;
    }
    // A thread that ignores the old value cannot tell which updates came before its own, so it may rely on none.
    for (const std::uint32_t id : updates_) {
      if (ids_[id].is_used) continue;
      std::uint16_t& semantics = code_[ids_[id].position].semantics;
      if (semantics & SpvMemorySemanticsAcquireReleaseMask) semantics |= SpvMemorySemanticsReleaseMask;
      semantics &= ~(SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask);
    }
  }

 private:
  bool read_control(SpvOp opcode, operands words) {
    switch (opcode) {
      case SpvOpSelectionMerge:
      case SpvOpLoopMerge:
      case SpvOpFunctionEnd: break;
      case SpvOpFunction: begin_function(ids_.define(opcode, words), words[1]); break;
      case SpvOpFunctionParameter: result(opcode, words); break;
      case SpvOpFunctionCall: call(result(opcode, words)); break;
      case SpvOpReturnValue: copy(ids_[function_].first_register + 1, words[0]); [[fallthrough]];
      case SpvOpReturn:
        add({.what = function_ == entry_ ? action::end : action::return_, .a = ids_[function_].first_register});
        break;
      case SpvOpLabel:
        if (!code_.empty() && code_.back().what == action::jump && code_.back().to == words[0]) code_.pop_back();
        ids_[words[0]].position = code_.size();
        break;
      case SpvOpBranch: add({.what = action::jump, .to = words[0]}); break;
      case SpvOpBranchConditional:
        add({.what = action::jump_unless, .to = words[2], .a = ids_.use(words[0])});
        add({.what = action::jump, .to = words[1]});
        break;
      default: return false;
    }
    return true;
  }

  instruction& add(instruction made) {
    made.line = line_;
    return code_.emplace_back(made);
  }

  void locate(const std::string& line) {
    const auto [known, is_new] = lines_.try_emplace(line, 0);
    if (is_new && program_.lines.size() <= std::numeric_limits<std::uint16_t>::max()) {
      known->second = program_.lines.size();
      program_.lines.push_back(line);
    }
    line_ = known->second;
  }

  definition& result(SpvOp opcode, operands words) {
    definition& made = ids_.define(opcode, words);
    made.first_register = ids_.add_registers(ids_[made.type].scalars);
    made.position = code_.size();
    return made;
  }

  /// Returns the register after those that it fills.
  std::uint32_t copy(std::uint32_t to, std::uint32_t value) {
    const std::uint32_t count = ids_.type_of(value).scalars;
    copy_registers(to, ids_.use(value), count);
    return to + count;
  }

  void copy_registers(std::uint32_t to, std::uint32_t from, std::uint32_t count) {
    for (std::uint32_t at = 0; at < count; ++at) add({.what = action::copy, .to = to + at, .a = from + at});
  }

  // Its registers hold the return address, the result, and then the parameters.
  void begin_function(definition& made, std::uint32_t id) {
    function_ = id;
    made.position = code_.size();
    made.first_register = ids_.add_registers(1 + ids_[made.type].scalars);
  }

  void call(const definition& made) {
    const definition& callee = ids_[made.given[0]];
    if (callee.opcode != SpvOpFunction) unsupported("call of a later function", made.given[0]);
    const std::uint32_t results = ids_[made.type].scalars;
    std::uint32_t parameter = callee.first_register + 1 + results;
    for (const std::uint32_t argument : made.given.subspan(1)) parameter = copy(parameter, argument);
    add({.what = action::call, .to = made.given[0], .a = callee.first_register});
    copy_registers(made.first_register, callee.first_register + 1, results);
  }

  void compute(action what, std::uint32_t code, const definition& made, operands inputs) {
    instruction it{.what = what,
                   .wide = declarations::is_wide(ids_.type_of(inputs[0])),
                   .wide_result = declarations::is_wide(ids_[made.type]),
                   .code = static_cast<std::uint16_t>(code),
                   .to = made.first_register,
                   .a = ids_.use(inputs[0])};
    if (ids_.type_of(inputs.back()).scalars != 1) unsupported("vector operand of opcode", made.opcode);
    if (inputs.size() > 1) it.b = ids_.use(inputs[1]);
    if (inputs.size() > 2) it.c = ids_.use(inputs[2]);
    add(it);
  }

  void arithmetic(const definition& made) {
    const definition& source = ids_[made.given[0]];
    if (made.opcode == SpvOpBitFieldUExtract && source.opcode == SpvOpAtomicLoad &&
        source.given[2] == kernel_abi::plain_access_id) {
      add({.what = action::load_bytes,
           .to = made.first_register,
           .a = ids_.use(source.given[0]),
           .b = ids_.use(made.given[1]),
           .c = ids_.use(made.given[2])});
      return;
    }
    if (made.opcode == SpvOpShiftRightLogical) note_first_byte(made);
    if (made.opcode == SpvOpShiftLeftLogical) note_straddle(made);
    compute(action::arithmetic, made.opcode, made, made.given);
    if (made.opcode == SpvOpUMulExtended) {
      code_.back().wide_result = true;
      add({.what = action::split, .to = made.first_register, .a = made.first_register});
    }
  }

  /// The first operand of an instruction whose second is a given number, or else none.
  std::uint32_t operand_of(std::uint32_t id, SpvOp opcode, std::uint64_t second) {
    return ids_[id].opcode == opcode && ids_.is_number(ids_[id].given[1], second) ? ids_[id].given[0] : 0;
  }

  instruction* load_of(std::uint32_t id) {
    return ids_[id].opcode == SpvOpLoad && code_[ids_[id].position].what == action::load ? &code_[ids_[id].position]
                                                                                         : nullptr;
  }

  // A narrow scalar of an input is `words[bytes >> 2] >> ((bytes & 3) << 3)`.
  void note_first_byte(const definition& shift) {
    instruction* word = load_of(shift.given[0]);
    const std::uint32_t bytes = operand_of(operand_of(shift.given[1], SpvOpShiftLeftLogical, 3), SpvOpBitwiseAnd, 3);
    if (word == nullptr || bytes == 0) return;
    const definition& pointer = ids_[ids_[shift.given[0]].given[0]];
    if (operand_of(pointer.given.back(), SpvOpShiftRightLogical, 2) == bytes) word->c = ids_.use(bytes);
  }

  // A misaligned one ends with `(next << 1) << (31 - shift)`, which takes nothing from `next` if the shift is zero.
  void note_straddle(const definition& shift) {
    instruction* word = load_of(operand_of(shift.given[0], SpvOpShiftLeftLogical, 1));
    const definition& distance = ids_[shift.given[1]];
    if (word != nullptr && distance.opcode == SpvOpISub && ids_.is_number(distance.given[0], 31)) {
      word->what = action::load_beyond;
    }
  }

  void extract(definition& made) {
    const definition* type = &ids_.type_of(made.given[0]);
    made.first_register = ids_.use(made.given[0]);
    for (const std::uint32_t index : made.given.subspan(1)) {
      const bool is_record = type->opcode == SpvOpTypeStruct;
      for (std::uint32_t at = 0; at < index; ++at) made.first_register += ids_[type->given[is_record ? at : 0]].scalars;
      type = &ids_[type->given[is_record ? index : 0]];
    }
  }

  void construct(const definition& made) {
    std::uint32_t to = made.first_register;
    for (const std::uint32_t member : made.given) to = copy(to, member);
  }

  void bit_cast(definition& made) {
    const std::uint32_t from = ids_.use(made.given[0]);
    const std::uint32_t scalars = ids_[made.type].scalars;
    if (scalars == ids_.type_of(made.given[0]).scalars) {
      made.first_register = from;
      return;
    }
    made.first_register = ids_.add_registers(scalars);
    add({.what = scalars == 1 ? action::join : action::split, .to = made.first_register, .a = from, .b = from + 1});
  }

  void access_chain(definition& made) {
    const std::uint32_t base = made.given[0];
    const bool is_local = declarations::is_local(ids_.type_of(base).given[0]);
    const definition* type = &ids_[ids_.type_of(base).given[1]];
    made.first_register = ids_.use(base);
    made.target = ids_[base].target;
    for (const std::uint32_t index : made.given.subspan(1)) {
      const definition& part = ids_[type->given[0]];
      if (type->opcode == SpvOpTypeStruct) {
        if (!ids_.is_number(index, 0)) unsupported("access to member", ids_[index].bits);
      } else {
        const bool is_known =
            made.target != 0 && ids_[index].is_constant && ids_[index].bits < type->scalars / part.scalars;
        made.target = is_known ? made.target + (ids_[index].bits * part.scalars) : 0;
        const std::uint32_t from = std::exchange(made.first_register, ids_.add_registers(1));
        const auto stride = static_cast<std::uint32_t>(is_local ? part.scalars * sizeof(std::uint64_t) : part.size);
        add({.what = action::advance,
             .wide = !is_in_buffer(base),
             .to = made.first_register,
             .a = from,
             .b = ids_.use(index),
             .c = stride});
      }
      type = &part;
    }
  }

  bool is_in_buffer(std::uint32_t pointer) {
    return ids_.type_of(pointer).given[0] == SpvStorageClassPhysicalStorageBuffer;
  }

  void step_pointer(definition& made) {
    const auto stride = static_cast<std::uint32_t>(ids_[ids_[made.type].given[1]].size);
    made.first_register = ids_.add_registers(1);
    add({.what = action::advance,
         .to = made.first_register,
         .a = ids_.use(made.given[0]),
         .b = ids_.use(made.given[1]),
         .c = stride});
  }

  instruction& access(std::uint32_t pointer, action if_local, action otherwise) {
    const definition& pointer_type = ids_.type_of(pointer);
    const definition& type = ids_[pointer_type.given[1]];
    if (type.scalars > 4) unsupported("access to a whole object of type", type.opcode);
    return add({.what = declarations::is_local(pointer_type.given[0]) ? if_local : otherwise,
                .wide = declarations::is_wide(type),
                .count = static_cast<std::uint8_t>(type.scalars),
                .a = ids_.use(pointer)});
  }

  void load(const definition& made) {
    if (const std::uint32_t target = ids_[made.given[0]].target) {
      copy_registers(made.first_register, target, ids_[made.type].scalars);
    } else {
      access(made.given[0], action::load_local, action::load).to = made.first_register;
    }
  }

  void store(std::uint32_t pointer, std::uint32_t value) {
    if (const std::uint32_t target = ids_[pointer].target) {
      copy(target, value);
    } else {
      access(pointer, action::store_local, action::store).b = ids_.use(value);
    }
  }

  /// `given` starts with the pointer, the scope and the semantics.
  void atomic(SpvOp opcode, operands given, std::uint32_t id) {
    action what = action::atomic;
    if (given[2] == kernel_abi::plain_access_id) {
      if (opcode == SpvOpAtomicLoad) return;
      if (opcode != SpvOpAtomicAnd && opcode != SpvOpAtomicOr) unsupported("narrow access by opcode", opcode);
      what = opcode == SpvOpAtomicAnd ? action::clear_bytes : action::set_bytes;
    }
    instruction& it = access(given[0], what, what);
    it.code = opcode;
    it.to = ids_[id].first_register;
    it.semantics = ids_[given[2]].bits;
    if (opcode == SpvOpAtomicCompareExchange) {
      it.failure_semantics = ids_[given[3]].bits;
      it.b = ids_.use(given[4]);
      it.c = ids_.use(given[5]);
    } else if (opcode != SpvOpAtomicLoad) {
      it.b = ids_.use(given[3]);
      if (id != 0) updates_.push_back(id);
    }
  }

  void barrier(std::uint64_t scope, std::uint64_t semantics) {
    if (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup) unsupported("barrier of scope", scope);
    add({.what = scope == SpvScopeWorkgroup ? action::group_barrier : action::subgroup_barrier,
         .semantics = static_cast<std::uint16_t>(semantics)});
  }

  program& program_;
  std::vector<instruction>& code_ = program_.code;
  declarations ids_;
  std::unordered_map<std::string, std::uint16_t> lines_;
  std::vector<std::uint32_t> updates_;
  std::uint32_t entry_ = 0, function_ = 0;
  std::uint16_t line_ = 0;
};

}  // namespace

program decode(const kernel_abi::kernel_description& kernel, int subgroup_size, invocation_shape shape) {
  constexpr std::size_t bound_word = 3;
  constexpr std::size_t header_size = 5;

  program decoded;
  decoded.frame = {0};
  decoded.lines = {"an unknown line"};
  decoded.subgroup_size = subgroup_size;
  decoded.shape = shape;
  decoded.invocations = static_cast<int>(kernel.group_size);
  if (kernel.workgroup.uses_subgroups) {
    decoded.invocations = (decoded.invocations + subgroup_size - 1) / subgroup_size * subgroup_size;
  }

  decoder reader(decoded, kernel.words[bound_word]);
  for (operands rest = kernel.words.subspan(header_size); !rest.empty();) {
    const std::size_t size = rest[0] >> SpvWordCountShift;
    reader.read(static_cast<SpvOp>(rest[0] & SpvOpCodeMask), rest.subspan(1, size - 1));
    rest = rest.subspan(size);
  }
  reader.finish();
  return decoded;
}

}  // namespace sheen::detail::interpreter
