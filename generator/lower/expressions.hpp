#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr value lowering::evaluate(expression_id which, value into) {
  const expression& it = expressions_[which];
  ++work_;
  switch (it.kind) {
    case op::variable: return bound_[it.index] ? bound_[it.index] : declare(variable_id(it.index), {});
    case op::load: {
      const layout& form = forms_[it.type];
      if (!form.is_scalar) return evaluate_object(it, form, into);
      const value place = evaluate(it.a);
      memory_.blamed = it.where;
      return memory_.load(place, form);
    }
    case op::constant: {
      const layout& form = forms_[it.type];
      return form.is_pointer ? places_.null : compute_.constant(it.bits, form.held_as);
    }
    case op::member:
    case op::enclosing: return member(it);
    case op::call:
    case op::call_pointer:
    case op::construct: return call_expression(it, into);
    case op::convert: return convert(it);
    case op::element: return element(it, false);
    case op::temporary: return declare(variable_id(it.index), it.a);
    case op::dereference: return evaluate(it.a);
    case op::address:
    case op::decay:
      return tree_.options.is_checked && expressions_[it.a].kind == op::element ? element(expressions_[it.a], true)
                                                                                : evaluate(it.a);
    case op::assign: return assign(it);
    case op::update:
    case op::post_update: return update(it);
    case op::initialize: {
      const value place = evaluate(it.a);
      initialize(place, it.b);
      return place;
    }
    case op::static_data: return constant_data(it);
    case op::zero:
    case op::undefined:
    case op::aggregate: {
      const layout& form = forms_[it.type];
      return form.is_scalar ? memory_.zero(form) : evaluate_object(it, form, into);
    }
    case op::function_address: return function_address(it.index);
    case op::negate:
    case op::complement:
    case op::logical_not: return compute_.unary(opcode(it.kind), evaluate(it.a));
    case op::logical_and:
    case op::logical_or:
    case op::choose:
    case op::sequence: {
      descend(4, it.where);
      if (it.kind == op::sequence) evaluate(it.a);
      const value result = it.kind == op::sequence ? evaluate(it.b, into)
                           : it.kind == op::choose ? choose(it, into)
                                                   : short_circuit(it);
      frames_ -= 4;
      return result;
    }
    case op::check: check(it); return {};
    case op::print: print(which); return {};
    case op::none: return {};
    default: return binary(it);
  }
}

constexpr value lowering::evaluate_object(const expression& it, const layout& form, value into) {
  if (it.type == void_type) return {};
  if (!into) into = memory_.local.make(form);
  if (it.kind == op::aggregate) {
    fill(it, form, into);
  } else if (it.kind != op::undefined) {
    const value source = it.kind == op::load ? evaluate(it.a) : value{};
    memory_.blamed = it.where;
    memory_.copy(into, source, form);
  }
  return into;
}

constexpr void lowering::fill(const expression& it, const layout& form, value into) {
  const type& whole = tree_.types[form.type];
  const expression_id* items = &tree_.arguments[0] + it.arguments.first;
  if (whole.kind != type_kind::array) {
    for (int i = 0; i < it.arguments.count; ++i) {
      initialize(places_.offset_by(into, tree_.types.fields[whole.fields.first + i].offset), items[i]);
    }
    return;
  }
  const layout& element = forms_.element_of(form);
  const bool has_rest = it.a && expressions_[it.a].kind != op::undefined;
  const int weight = element.scalars > 0 ? element.scalars : 1;
  const bool loops = has_rest && (whole.length - it.arguments.count) * weight > small_object_limit;
  for (int i = 0; i < (has_rest && !loops ? whole.length : it.arguments.count); ++i) {
    initialize(places_.offset_by(into, std::int64_t{i} * element.size), i < it.arguments.count ? items[i] : it.a);
  }
  if (!loops) return;
  flow_.count(it.arguments.count, whole.length,
              [&](value index) { initialize(places_.advance(into, index, element.size), it.a); });
}

constexpr void lowering::initialize(value place, expression_id initial) {
  const expression& it = expressions_[initial];
  if (it.kind == op::undefined) return;
  const layout& form = forms_[it.type];
  if (form.is_scalar) {
    memory_.store(place, form, evaluate(initial));
  } else {
    evaluate(initial, place);
  }
}

constexpr value lowering::declare(variable_id which, expression_id initial) {
  const variable& it = tree_.variables[which];
  if (tree_.types.is_reference(it.type)) {
    if (!initial) internal_error(it.where, "a reference is used before it is bound");
    const value referred = evaluate(initial);
    return bound_[which] = referred;
  }
  const value place = bound_[which] = memory_.local.make(forms_[it.type], compute_.in_library ? position{} : it.where);
  if (!initial) return place;
  initialize(place, initial);
  finish_declaration(which, place);
  return place;
}

constexpr void lowering::finish_declaration(variable_id which, value place) {
  bound_[which] = place;
  object& made = places_.objects[places_.all[-place].root];
  // A view is often bound to a reference, as by a range-for, and seldom changed.
  const variable& it = tree_.variables[which];
  const bool is_handle = memory_.group && made.form->holds_pointers && !made.form->is_scalar;
  made.is_frozen = !it.is_modified || tree_.types[it.type].role != record_role::plain || is_handle;
  if (!made.named || made.form->held_as == ir::none) return;
  ir::instruction& held = at_[memory_.local.cells[made.details].held];
  if (held.code >= opcode::negate && !held.named) held.named = made.named;
}

constexpr value lowering::member(const expression& it) {
  const value inner = evaluate(it.a);
  const bool is_member = it.kind == op::member;
  const type& record = tree_.types[is_member ? expressions_[it.a].type : it.type];
  const int offset = tree_.types.fields[record.fields.first + it.index].offset;
  if (!is_member) places_.depend_on_surroundings(inner, 0);
  return places_.offset_by(inner, is_member ? offset : -offset);
}

constexpr value lowering::constant_data(const expression& it) {
  const layout& form = forms_[it.type];
  value& known = constants_[it.index, form.size];
  if (known) return known;
  const value base = code_.memory({.kind = ir::space::table, .number = it.index, .size = form.size});
  return known = places_.add_object({storage::table, &form, 0, {}, it.index, base});
}

constexpr value lowering::assign(const expression& it) {
  const layout& form = forms_[it.type];
  const expression& source = expressions_[it.b];
  const bool copies_directly = !form.is_scalar && source.kind == op::load && !expressions_[it.a].has_effects;
  const value given = evaluate(copies_directly ? source.a : it.b);
  const value place = evaluate(it.a);
  memory_.blamed = it.where;
  if (form.is_scalar) {
    memory_.store(place, form, given);
  } else {
    memory_.copy(place, given, form);
  }
  return place;
}

constexpr value lowering::update(const expression& it) {
  const type_id stored_type = expressions_[it.a].type;
  const layout& form = forms_[stored_type];
  const value operand = evaluate(it.b);
  const value place = evaluate(it.a);
  memory_.blamed = it.where;
  const value before = memory_.load(place, form);
  value after{};
  if (form.is_pointer) {
    after = step(it.arithmetic, before, operand, stored_type);
  } else {
    const layout& working = forms_[it.working];
    after = operate(it.arithmetic, memory_.convert(before, form, working), operand, working);
    after = memory_.convert(after, working, form);
  }
  memory_.store(place, form, after);
  return it.kind == op::update ? place : before;
}

constexpr value lowering::convert(const expression& it) {
  const value given = evaluate(it.a);
  const layout& from = forms_[expressions_[it.a].type];
  const layout& to = forms_[it.type];
  if (!to.is_scalar) return {};
  if (to.is_pointer) return from.is_pointer ? given : places_.null;
  return from.is_pointer ? places_.compare(opcode::not_equal, given, places_.null) : memory_.convert(given, from, to);
}

constexpr value lowering::binary(const expression& it) {
  descend(3, it.where);
  const value a = evaluate(it.a);
  const value b = evaluate(it.b);
  frames_ -= 3;
  const type_id operand_type = expressions_[it.a].type;
  if (a > 0 && (it.kind == op::divide || it.kind == op::remainder)) return operate(it.kind, a, b, forms_[operand_type]);
  if (a > 0) return compute_.binary(opcode(it.kind), a, b, forms_[operand_type].is_signed);
  if (it.kind >= op::equal) return places_.compare(opcode(it.kind), a, b);
  if (it.kind != op::difference) return step(it.kind, a, b, operand_type);
  return compute_.width.widen(places_.difference(a, b, forms_[tree_.types[operand_type].target].size), true);
}

constexpr value lowering::step(op kind, value from, value steps, type_id pointer_type) {
  const int size = forms_[tree_.types[pointer_type].target].size;
  places_.depend_on_surroundings(from, size);
  steps = compute_.width.low_word(steps);
  return places_.advance(from, kind == op::add ? steps : compute_.unary(opcode::negate, steps), size);
}

constexpr value lowering::short_circuit(const expression& it) {
  const bool is_or = it.kind == op::logical_or;
  const value left = evaluate(it.a);
  if (at_[left].is_constant) return (at_[left].bits != 0) == is_or ? left : evaluate(it.b);
  conditional open = flow_.begin_conditional(left);
  const value first = is_or ? code_.truth(true) : evaluate(it.b);
  flow_.next_arm(open);
  return flow_.end_conditional(open, first, is_or ? evaluate(it.b) : code_.truth(false));
}

constexpr value lowering::choose(const expression& it, value into) {
  const value condition = evaluate(it.a);
  if (at_[condition].is_constant) return evaluate(at_[condition].bits ? it.b : it.c, into);
  const layout& form = forms_[it.type];
  const bool has_result = it.category != value_category::value || form.is_scalar;
  if (!has_result && !into && it.type != void_type) into = memory_.local.make(form);
  conditional open = flow_.begin_conditional(condition);
  const value first = evaluate(it.b, into);
  flow_.next_arm(open);
  const value second = evaluate(it.c, into);
  if (has_result) return memory_.end_conditional(open, first, second);
  flow_.end_conditional(open);
  return into;
}

}  // namespace sheen::generator::lower
