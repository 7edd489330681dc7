// The functions that have no body: single instructions, and the intrinsics of marks.hpp.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr value lowering::built_in(const function& callee, const argument* arguments, value into) {
  if (callee.built_in == intrinsic::bit_cast) return bit_cast(callee, arguments[0].given, into);
  if (callee.built_in == intrinsic::move_bytes || callee.built_in == intrinsic::fill_bytes)
    return move_bytes(callee, arguments);
  if (callee.built_in == intrinsic::subscript) {
    const value index = safety_.word_of(arguments[0].given);
    return safety_.subscript(index, arguments[1].given), index;
  }
  if (callee.cooperates) return cooperate(callee, arguments, into);
  if (callee.built_in == intrinsic::load_block) return load_block(arguments[0].given, forms_[callee.result], into);
  if (callee.built_in == intrinsic::store_block) {
    store_block(arguments[0].given, forms_[tree_.types.referred(parameter(callee, 1).type)], arguments[1].given);
    return {};
  }
  value operands[4]{};
  for (int i = 0; i < callee.parameters.count; ++i) {
    const type_id type = parameter(callee, i).type;
    const value given = arguments[i].given;
    operands[i] = tree_.types.is_reference(type) ? memory_.load(given, forms_[tree_.types.referred(type)]) : given;
  }
  if (callee.built_in == intrinsic::window_read) return read_window(operands[0], operands + 1);
  const layout& form = forms_[callee.result];
  if (ir::is_float(form.held_as)) compute_.note_floats();
  code_.cost += instruction_cost;
  const value made = compute_.math(callee.instruction, form.held_as, operands[0], operands[1], operands[2]);
  return callee.instruction == math_function::bit_count ? compute_.natural(made) : made;
}

constexpr value lowering::read_window(value window, const value* distances) {
  const pointer& it = places_[window];
  if (it.condition) {
    return memory_.either(it, [&](value arm) { return read_window(arm, distances); });
  }
  const object& whole = places_.objects[it.root];
  if (whole.kind == storage::nowhere) return places_.null;
  if (whole.kind != storage::window) internal_error(memory_.blamed, "a window does not come from an input");
  return memory_.inputs.element_at(whole.number, distances);
}

constexpr value lowering::bit_cast(const function& callee, value source, value into) {
  const layout& from = forms_[tree_.types.referred(parameter(callee, 0).type)];
  const layout& to = forms_[callee.result];
  if (from.holds_pointers || to.holds_pointers) {
    refuse(memory_.blamed, "a pointer has no bits on a device", "cast an index or a difference of pointers instead");
  }
  if (from.is_extended || to.is_extended) memory_.refuse_extended();
  if (from.is_scalar && to.is_scalar && from.size >= 4) {
    return compute_.bit_cast(source > 0 ? source : memory_.load(source, from), to.held_as);
  }
  if (from.is_scalar || to.is_scalar || !have_same_scalars(from, to)) return from_bits(bits_of(source, from), to, into);
  // By way of words, a scalar of 64 bits would be taken apart and put together again.
  list<value> scalars;
  const part* parts = forms_.parts_of(to);
  for (int i = 0; i < to.scalars; ++i)
    scalars.push(memory_.load(places_.offset_by(source, parts[i].offset), *parts[i].form));
  if (!into) into = memory_.local.make(to);
  parts = forms_.parts_of(to);
  for (int i = 0; i < to.scalars; ++i)
    memory_.store(places_.offset_by(into, parts[i].offset), *parts[i].form, scalars[i]);
  return into;
}

constexpr bool lowering::have_same_scalars(const layout& a, const layout& b) {
  if (a.scalars != b.scalars) return false;
  for (int i = 0; i < a.scalars; ++i) {
    const part first = forms_.parts_of(a)[i], second = forms_.parts_of(b)[i];
    if (first.offset != second.offset || first.form != second.form) return false;
  }
  return true;
}

// Only a buffer has wider words than its scalars.
constexpr value lowering::load_block(value from, const layout& form, value into) {
  const pointer& it = places_[from];
  if (!into) into = memory_.local.make(form);
  if (it.condition || places_.objects[it.root].kind != storage::buffer || places_.objects[it.root].is_planar) {
    memory_.copy(into, from, form);
    return into;
  }
  list<value> words;
  memory_.read_words(safety_.guarded_block(it, form.size), form.size, words);
  return from_bits(words, form, into);
}

constexpr void lowering::store_block(value to, const layout& form, value from) {
  const pointer& it = places_[to];
  if (it.condition || places_.objects[it.root].kind != storage::buffer || !memory_.group || !memory_.group->holds(it))
    return memory_.copy(to, from, form);
  const pointer first = safety_.guarded_block(it, form.size);
  const list<value> words = bits_of(from, form);
  const int width = static_cast<int>(ir::common_divisor(words.size(), 4));
  for (int i = 0; i < words.size(); i += width)
    memory_.write({first.root, first.index, first.scale, first.offset + (4 * i)}, code_.vector(&words[i], width));
}

/// The words of a scalar, or of the object at a place.
constexpr list<value> lowering::bits_of(value source, const layout& from) {
  list<value> bits;
  for (int byte = 0; byte < from.size; byte += 4) bits.push(code_.number(0));
  const part* parts = forms_.parts_of(from);
  for (int i = 0; i < from.scalars; ++i) {
    const value scalar = source > 0 ? source : memory_.load(places_.offset_by(source, parts[i].offset), *parts[i].form);
    packed_.pack(bits.begin(), parts[i].offset, scalar);
  }
  return bits;
}

constexpr value lowering::from_bits(const list<value>& bits, const layout& to, value into) {
  if (to.is_scalar) return packed_.unpack(bits.begin(), 0, to.held_as);
  if (!into) into = memory_.local.make(to);
  const part* parts = forms_.parts_of(to);
  for (int i = 0; i < to.scalars; ++i) {
    const value scalar = packed_.unpack(bits.begin(), parts[i].offset, parts[i].form->held_as);
    memory_.store(places_.offset_by(into, parts[i].offset), *parts[i].form, scalar);
  }
  return into;
}

}  // namespace sheen::generator::lower
