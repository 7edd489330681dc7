// The functions that have no body: single instructions, and the intrinsics of marks.hpp.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr value lowering::built_in(const function& callee, const argument* arguments, value into) {
  if (callee.built_in == intrinsic::bit_cast) return bit_cast(callee, arguments[0].given, into);
  if (callee.cooperates) return cooperate(callee, arguments, into);
  if (callee.built_in == intrinsic::load_block) return load_block(arguments[0].given, forms_[callee.result], into);
  if (callee.built_in == intrinsic::store_block) {
    store_block(arguments[0].given, forms_[ir_.types.referred(parameter(callee, 1).type)], arguments[1].given);
    return {};
  }
  id operands[4]{};
  for (int i = 0; i < callee.parameters.count; ++i) {
    const type_id type = parameter(callee, i).type;
    const value given = arguments[i].given;
    operands[i] = ir_.types.is_reference(type) ? memory_.load(given, forms_[ir_.types.referred(type)]) : given;
  }
  switch (callee.built_in) {
    case intrinsic::window_read: return read_window(operands[0], operands + 1);
    case intrinsic::bit_count: return compute_.natural(code_.emit(SpvOpBitCount, code_.word, operands[0]));
    case intrinsic::multiply_high: {
      list<id> halves;
      halves.push(code_.word);
      halves.push(code_.word);
      const id type = code_.compound_type(SpvOpTypeStruct, halves);
      return code_.extract(code_.emit(SpvOpUMulExtended, type, operands[0], operands[1]), code_.word, 1);
    }
    default: break;
  }
  const layout& form = forms_[callee.result];
  if (compute_.is_float(form)) compute_.note_floats();
  if (callee.instruction == GLSLstd450Sqrt) compute_.is_approximate = true;
  code_.cost += instruction_cost;
  return code_.extended(callee.instruction, form.held_as, operands[0], operands[1], operands[2]);
}

constexpr value lowering::read_window(value window, const id* distances) {
  const pointer& it = places_[window];
  if (it.condition) {
    return memory_.either(it, [&](value arm) { return read_window(arm, distances); });
  }
  const object& whole = places_.objects[it.root];
  if (whole.kind == storage::nowhere) return places_.null;
  if (whole.kind != storage::window) internal_error(memory_.blamed, "a window does not come from an input");
  return memory_.inputs->element_at(whole.number, distances);
}

constexpr value lowering::bit_cast(const function& callee, value source, value into) {
  const layout& from = forms_[ir_.types.referred(parameter(callee, 0).type)];
  const layout& to = forms_[callee.result];
  if (from.holds_pointers || to.holds_pointers) {
    refuse(memory_.blamed, "a pointer has no bits on a device", "cast an index or a difference of pointers instead");
  }
  if (from.is_scalar && to.is_scalar && from.size >= 4) {
    return compute_.bit_cast(source > 0 ? source : memory_.load(source, from), to.held_as);
  }
  return from_bits(bits_of(source, from), to, into);
}

// Only a buffer has wider words than its scalars.
constexpr value lowering::load_block(value from, const layout& form, value into) {
  const pointer& it = places_[from];
  if (!into) into = memory_.local.make(form);
  if (it.condition || places_.objects[it.root].kind != storage::buffer || places_.objects[it.root].plane_length) {
    memory_.copy(into, from, form);
    return into;
  }
  memory_.check_block(it, form.size);
  ++memory_.buffer_reads;
  const bool is_common = memory_.common && memory_.common->holds(it);
  const id block = is_common ? memory_.common->load_block(it, form.size) : memory_.packed.load_block(it, form.size);
  return from_bits(memory_.packed.words_of(block, form.size), form, into);
}

constexpr void lowering::store_block(value to, const layout& form, value from) {
  const pointer& it = places_[to];
  if (it.condition || places_.objects[it.root].kind != storage::buffer || !memory_.common || !memory_.common->holds(it))
    return memory_.copy(to, from, form);
  memory_.check_block(it, form.size);
  memory_.common->store_block(it, bits_of(from, form));
}

/// The words of a scalar, or of the object at a place.
constexpr list<id> lowering::bits_of(value source, const layout& from) {
  list<id> bits;
  for (int byte = 0; byte < from.size; byte += 4) bits.push(code_.number(0));
  const part* parts = forms_.parts_of(from);
  for (int i = 0; i < from.scalars; ++i) {
    const id scalar = source > 0 ? source : memory_.load(places_.offset_by(source, parts[i].offset), *parts[i].form);
    memory_.packed.pack(bits.begin(), parts[i].offset, *parts[i].form, scalar);
  }
  return bits;
}

constexpr value lowering::from_bits(const list<id>& bits, const layout& to, value into) {
  if (to.is_scalar) return memory_.packed.unpack(bits.begin(), 0, to);
  if (!into) into = memory_.local.make(to);
  const part* parts = forms_.parts_of(to);
  for (int i = 0; i < to.scalars; ++i) {
    const id scalar = memory_.packed.unpack(bits.begin(), parts[i].offset, *parts[i].form);
    memory_.store(places_.offset_by(into, parts[i].offset), *parts[i].form, scalar);
  }
  return into;
}

}  // namespace sheen::generator::lower
