// Collects the instructions of a module. Each points to the one before it, so that code can be inserted at a marker or
// dropped by going back. An instruction that nothing needs is never written, so emitting one in case is harmless.
#pragma once

#include <spirv/unified1/spirv.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <sheen/generator/source/token.hpp>
#include <sheen/generator/support/list.hpp>

namespace sheen::generator::spirv {

/// An instruction, and its result. Zero is none.
enum id : int {};

/// The operands are those of a, b and c that are set, then `rest`.
struct instruction {
  SpvOp opcode = SpvOpNop;
  id type{}, a{}, b{}, c{};
  id previous{};
  position where{};
  int rest = 0;            ///< In `builder::tails`.
  std::uint64_t bits = 0;  ///< Of a constant, extended with zeros.
  position named{};
  bool is_constant = false;
  bool is_exact = false;     ///< The driver must not contract or reorder it.
  bool is_natural = false;   ///< An integer known to be below 2^31.
  bool is_watched = false;   ///< A pointer whose stores matter even if no later instruction loads from it.
  bool has_effects = false;  ///< It is written even if its result is not used.
  bool is_live = false;
};

/// Further operands: so many literals, then ids.
struct tail {
  run words;
  int literals = 0;
};

/// A function's instruction, and the markers that end the parts before its body.
struct function_code {
  id self{}, parameters{}, variables{}, addresses{}, prologue{};
  id last{};
  std::string_view label;  ///< For a function that has no name in the source.
};

/// A name that is not in the source.
struct label_for {
  id target{};
  std::string_view text;
};

class builder {
 public:
  constexpr builder() {
    nothing = declare(SpvOpTypeVoid, {}, {});
    boolean = declare(SpvOpTypeBool, {}, {});
    word = declare(SpvOpTypeInt, {}, {}, literals({32, 0}));
    long_word = declare(SpvOpTypeInt, {}, {}, literals({64, 0}));
    single = declare(SpvOpTypeFloat, {}, {}, literals({32}));
    twofold = declare(SpvOpTypeFloat, {}, {}, literals({64}));
    extended_set = loose(SpvOpExtInstImport, {});
    zero_literal = literals({0});
  }

  /// Appends to the current function.
  constexpr id emit(SpvOp opcode, id type, id a = {}, id b = {}, id c = {}, int rest = 0) {
    ++cost;
    return last = instructions_.add({opcode, type, a, b, c, last, where, rest});
  }

  /// An instruction that can be used now, and that `place` appends later.
  constexpr id loose(SpvOp opcode, id type) { return instructions_.add({opcode, type}); }
  constexpr void place(id made) {
    at[made].previous = last;
    last = made;
  }

  /// A point before which an `insertion` can add code.
  constexpr id marker() { return last = instructions_.add({SpvOpNop, {}, {}, {}, {}, last}); }

  constexpr id label() { return loose(SpvOpLabel, {}); }
  constexpr void jump(id target) { emit(SpvOpBranch, {}, target); }

  /// A type, constant or global variable.
  constexpr id declare(SpvOp opcode, id type, id a, int rest = 0) {
    return last_global = instructions_.add({opcode, type, a, {}, {}, last_global, {}, rest});
  }

  constexpr void decorate(SpvOp opcode, id target, std::initializer_list<std::uint32_t> operands) {
    decorations.push(instructions_.add({opcode, {}, target, {}, {}, {}, {}, literals(operands)}));
  }

  constexpr void require(SpvCapability capability) {
    if (!capabilities.contains(capability)) capabilities.push(capability);
  }

  constexpr int literals(std::initializer_list<std::uint32_t> operands) {
    return tail_of(operands.begin(), static_cast<int>(operands.size()), static_cast<int>(operands.size()));
  }

  template <class Word> constexpr int tail_of(const Word* operands, int count, int literal_count = 0) {
    const run added{words.size(), count};
    for (int i = 0; i < count; ++i) words.add(static_cast<std::uint32_t>(operands[i]));
    return tails.add({added, literal_count});
  }

  /// The tail of one literal, which many instructions share.
  constexpr int literal(std::uint32_t operand) {
    int& known = shared_tails_[operand];
    return known ? known : known = literals({operand});
  }

  constexpr id constant(id type, std::uint64_t bits) {
    id& known = constants_[bits, type];
    if (known) return known;
    known = declare(type != boolean ? SpvOpConstant : bits ? SpvOpConstantTrue : SpvOpConstantFalse, type, {});
    instruction& made = at[known];
    made.bits = bits;
    made.is_constant = true;
    made.is_natural = bits >> 31 == 0;
    return known;
  }

  constexpr id specialization_constant(std::uint32_t which, std::uint32_t usual) {
    const id made = declare(SpvOpSpecConstant, word, {}, literal(usual));
    decorate(SpvOpDecorate, made, {SpvDecorationSpecId, which});
    at[made].is_natural = true;
    return made;
  }

  /// Lets a specialisation constant stand for the size that the module declares.
  constexpr void set_group_size(id invocations) {
    const id shape[] = {invocations, number(1), number(1)};
    const id size = declare(SpvOpSpecConstantComposite, vector_type(3), {}, tail_of(shape, 3));
    decorate(SpvOpDecorate, size, {SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize});
    at[size].is_live = true;
  }

  constexpr id number(std::int64_t value) { return constant(word, static_cast<std::uint32_t>(value)); }
  constexpr id truth(bool value) { return constant(boolean, value ? 1 : 0); }

  constexpr id pointer_type(SpvStorageClass storage, id target) {
    id& known = types_[target * 256 + SpvOpTypePointer, storage];
    const int operands[] = {storage, target};
    return known ? known : known = declare(SpvOpTypePointer, {}, {}, tail_of(operands, 2, 1));
  }

  /// Of `width` words, or a word itself.
  constexpr id vector_type(int width) {
    if (width == 1) return word;
    id& known = types_[SpvOpTypeVector, width];
    return known ? known : known = declare(SpvOpTypeVector, {}, word, literal(width));
  }

  /// Each is a new type, so that one with a layout is never that of a local variable.
  constexpr id array_type(id element, int length) {
    const id count = number(length);
    return declare(SpvOpTypeArray, {}, element, tail_of(&count, 1));
  }

  /// A structure without a layout, or a function type, whose first member is then the result.
  constexpr id compound_type(SpvOp opcode, const list<id>& members) {
    id& known = types_[opcode, member_lists_(members)];
    return known ? known : known = declare(opcode, {}, {}, tail_of(members.begin(), members.size()));
  }

  constexpr id extract(id composite, id type, int member) {
    return emit(SpvOpCompositeExtract, type, composite, {}, {}, literal(member));
  }

  constexpr id construct(id type, const id* members, int count) {
    return emit(SpvOpCompositeConstruct, type, {}, {}, {}, tail_of(members, count));
  }

  /// An instruction of GLSL.std.450, with up to three operands.
  constexpr id extended(std::uint32_t which, id type, id first, id second = {}, id third = {}) {
    const int operands[] = {static_cast<int>(which), first, second, third};
    return emit(SpvOpExtInst, type, extended_set, {}, {}, tail_of(operands, third ? 4 : second ? 3 : 2, 1));
  }

  /// Makes a loose instruction a variable of the current function.
  constexpr id place_variable(id made, id type) {
    at[made].opcode = SpvOpVariable;
    at[made].type = pointer_type(SpvStorageClassFunction, type);
    at[made].rest = literal(SpvStorageClassFunction);
    at[made].previous = at[current.variables].previous;
    return at[current.variables].previous = made;
  }

  constexpr id variable(id type) { return place_variable(loose(SpvOpVariable, {}), type); }

  /// Sets aside the current function, if any, until `end_function`.
  constexpr function_code begin_function() {
    function_code outer = current;
    outer.last = last;
    current = {};
    current.self = last = loose(SpvOpFunction, {});
    current.parameters = marker();
    place(label());
    current.variables = marker();
    current.addresses = marker();
    current.prologue = marker();
    return outer;
  }

  /// Takes loose parameters. Several results are returned as a structure.
  constexpr id end_function(const function_code& outer, const list<id>& parameters, const list<id>& results) {
    list<id> types;
    for (const id result : results) types.push(at[result].type);
    const id type = results.empty() ? nothing : results.size() == 1 ? types[0] : compound_type(SpvOpTypeStruct, types);
    const id given = results.empty()       ? id{}
                     : results.size() == 1 ? results[0]
                                           : construct(type, results.begin(), results.size());
    emit(given ? SpvOpReturnValue : SpvOpReturn, {}, given);
    current.last = emit(SpvOpFunctionEnd, {});

    types.truncate(0);
    types.push(type);
    last = current.self;
    for (const id parameter : parameters) {
      types.push(at[parameter].type);
      place(parameter);
      at[parameter].is_live = true;
    }
    at[current.parameters].previous = last;
    const id self = current.self;
    const int operands[] = {SpvFunctionControlMaskNone, compound_type(SpvOpTypeFunction, types)};
    at[self].type = type;
    at[self].rest = tail_of(operands, 2, 1);
    functions.push(current);
    resume(outer);
    return self;
  }

  /// Goes back to a function that was set aside, and forgets the current one.
  constexpr void resume(const function_code& outer) {
    current = outer;
    last = outer.last;
  }

  constexpr id call(id callee, const list<id>& arguments) {
    return emit(SpvOpFunctionCall, at[callee].type, callee, {}, {}, tail_of(arguments.begin(), arguments.size()));
  }

  /// One of the `count` results of a call.
  constexpr id result(id made_call, id type, int which, int count) {
    return count == 1 ? made_call : extract(made_call, type, which);
  }

  [[nodiscard]] constexpr int bound() const { return instructions_.size(); }

 private:
  pool<instruction, id> instructions_;
  table<id> constants_, types_;
  table<int> shared_tails_;
  numbering member_lists_;

 public:
  /// Subscripting this costs less than a call.
  instruction* const at = &instructions_[0];

  pool<std::uint32_t> words;
  pool<tail> tails;
  list<id> decorations;
  list<SpvCapability> capabilities;  ///< Beyond those that the types show.
  list<label_for> labels;
  list<function_code> functions;  ///< Each comes after those that it calls.
  function_code current;
  id last{}, last_global{}, inserting_at{};
  position where{};

  int cost = 0;     ///< Instructions so far, counting those of a function at each call.
  int hazards = 0;  ///< Instructions so far that must not run unless the source says so.

  /// Integers have no sign: the instructions do.
  id nothing{}, boolean{}, word{}, long_word{}, single{}, twofold{};
  id extended_set{};
  int zero_literal = 0;
};

/// While it lives, code goes just before a marker.
class insertion {
 public:
  constexpr insertion(builder& code, id marker)
      : code_(code), marker_(marker), outer_(code.inserting_at), last_(code.last), hazards_(code.hazards) {
    if (marker == outer_) return;
    code.last = code.at[marker].previous;
    code.inserting_at = marker;
  }
  insertion(const insertion&) = delete;
  insertion& operator=(const insertion&) = delete;

  constexpr ~insertion() {
    if (marker_ == outer_) return;
    code_.at[marker_].previous = code_.last;
    code_.last = last_;
    code_.inserting_at = outer_;
    code_.hazards = hazards_;
  }

 private:
  builder& code_;
  id marker_, outer_, last_;
  int hazards_;
};

}  // namespace sheen::generator::spirv
