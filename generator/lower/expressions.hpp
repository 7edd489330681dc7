#pragma once

#include <sheen/generator/front/tree/folding.hpp>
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
    case op::temporary: {
      const value place = declare(variable_id(it.index), it.a);
      if (const variable& made = tree_.variables[it.index]; tree_.has_destructors && made.lasts != lifetime::moved)
        destroy_later(place, made.type, {}, made.lasts == lifetime::usual);
      return place;
    }
    case op::dereference: return evaluate(it.a);
    case op::address:
    case op::decay: return expressions_[it.a].kind == op::element ? element(expressions_[it.a], true) : evaluate(it.a);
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
      if (it.type == long_double_type || it.type == float128_type)
        return fold_extended(it.kind, evaluate(it.a), code_.number(0), it.type, it.type, it.where);
      [[fallthrough]];
    case op::complement:
    case op::logical_not: return compute_.unary(opcode(it.kind), evaluate(it.a));
    case op::logical_and:
    case op::logical_or:
    case op::choose:
    case op::sequence: {
      descend(4, it.where);
      if (it.kind == op::sequence) tree_.has_destructors ? discard(it.a) : void(evaluate(it.a));
      const value result = it.kind == op::sequence ? evaluate(it.b, into)
                           : it.kind == op::choose ? choose(it, into)
                                                   : short_circuit(it);
      frames_ -= 4;
      return result;
    }
    case op::at_member: return at_member(it);
    case op::member_offset: return places_.offset_by(places_.members, static_cast<std::int64_t>(it.bits));
    case op::opaque: return host_text_ ? host_text_ : host_text_ = places_.add_object({storage::host});
    case op::reinterpret: return reinterpret(it);
    case op::address_bits: return address_bits(it);
    case op::destroy: destroy(evaluate(it.a), expressions_[it.a].type, it.where); return {};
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
    for (int i = 0; i < it.arguments.count; ++i) initialize(field_of(into, form.type, i), items[i]);
    return;
  }
  const layout& element = *form.element;
  const bool has_rest = it.a && expressions_[it.a].kind != op::undefined;
  const int weight = element.scalars > 0 ? element.scalars : 1;
  const bool loops = has_rest && (whole.length - it.arguments.count) * weight > small_object_limit;
  for (int i = 0; i < (has_rest && !loops ? whole.length : it.arguments.count); ++i) {
    initialize(places_.offset_by(into, std::int64_t{i} * element.size), i < it.arguments.count ? items[i] : it.a);
  }
  if (!loops) return;
  flow_.count(it.arguments.count, code_.number(whole.length), [&](value index) {
    full_expression([&] { return initialize(places_.advance(into, index, element.size), it.a), value{}; });
  });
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
  if (it.lasts == lifetime::result) {
    initialize(bound_[which] = result_, initial);
    return result_;
  }
  const position named = compute_.in_library ? position{} : it.where;
  const value place = bound_[which] =
      recursion_ ? make_in_frame(which, named) : memory_.local.make(forms_[it.type], named);
  if (!initial) return place;
  initialize(place, initial);
  finish_declaration(which, place);
  return place;
}

constexpr void lowering::finish_declaration(variable_id which, value place) {
  bound_[which] = place;
  object& made = places_.objects[places_.all[-place].root];
  if (made.birth <= flow_.recursion_start) return;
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
  if (it.kind == op::member) return field_of(inner, expressions_[it.a].type, it.index);
  places_.depend_on_surroundings(inner, 0);
  return places_.offset_by(inner, -tree_.types.fields[tree_.types[it.type].fields.first + it.index].offset);
}

constexpr value lowering::field_of(value place, type_id record, int index) {
  const type& whole = tree_.types[record];
  const field& it = tree_.types.fields[whole.fields.first + index];
  if (whole.is_overlaid)
    place = memory_.reinterpret(place, forms_[record], it.width ? forms_.bits(1) : forms_[it.type]);
  place = places_.offset_by(place, it.offset);
  return it.width ? memory_.bit_field(place, it) : place;
}

constexpr value lowering::at_member(const expression& it) {
  value place = evaluate(it.a);
  const type_id record = expressions_[it.a].type;
  if (tree_.types[record].is_overlaid) place = memory_.reinterpret(place, forms_[record], forms_[it.type]);
  return places_.map(evaluate(it.b), [&](value member) {
    const pointer& within = places_[member];
    return places_.offset_by(within.index ? places_.advance(place, within.index, within.scale) : place, within.offset);
  });
}

constexpr value lowering::reinterpret(const expression& it) {
  const value given = evaluate(it.a);
  places_.depend_on_surroundings(given, 0);
  return memory_.reinterpret(given, forms_[tree_.types[expressions_[it.a].type].target],
                             forms_[tree_.types[it.type].target]);
}

constexpr value lowering::address_bits(const expression& it) {
  const auto bits_of = [&](this auto&& self, value place) -> value {
    const pointer& at = places_[place];
    if (at.condition) {
      const value first = self(at.first);
      return compute_.select(at.condition, first, self(at.second));
    }
    // A variable may be anywhere, and so on any boundary that a library tests for.
    const object& whole = places_.objects[places_.underlying(at.root)];
    const int alignment =
        !whole.form || whole.kind == storage::local || whole.kind == storage::table ? 64 : whole.form->alignment;
    if (!it.bits || it.bits >= std::uint64_t(alignment)) {
      refuse(it.where, "a pointer has no number on a device, but for the low bits that a test of alignment reads",
             "use an index, or the difference of two pointers");
    }
    if (at.scale % (it.bits + 1) == 0) return code_.number(static_cast<std::int64_t>(at.offset & it.bits));
    return compute_.mask(places_.place_of(at, 1), static_cast<std::uint32_t>(it.bits));
  };
  const value given = evaluate(it.a);
  places_.depend_on_surroundings(given, 0);
  return memory_.convert(bits_of(given), forms_.bits(4), forms_[it.type]);
}

/// An operator, or else a conversion, of which one type is `long double`.
constexpr value lowering::fold_extended(op kind, value a, value b, type_id from, type_id to, position where) {
  const layout& source = forms_[from];
  const std::uint64_t bits =
      ir::is_float(source.held_as) || source.is_extended ? at_[a].bits : wrapped(at_[a].bits, tree_.types[source.type]);
  const folded result = !at_[a].is_constant || !at_[b].is_constant ? folded{}
                        : kind == op::convert
                            ? fold_conversion(tree_.types, bits, tree_.types[source.type], tree_.types[forms_[to].type])
                            : fold(tree_.types, kind, bits, at_[b].bits, tree_.types[long_double_type]);
  memory_.blamed = where;
  // A caller may have constants to offer.
  places_.copies_will_not_do = places_.copies_will_not_do || !result.known;
  if (!result.known && !compiling_) memory_.refuse_extended();
  return compute_.constant(result.bits, forms_[to].held_as);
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
  const bool copies_directly =
      !form.is_scalar && source.kind == op::load && !expressions_[it.a].has_effects && !hides_effects(it.a);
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
  } else if (it.working == long_double_type) {
    after = fold_extended(op::convert, before, before, stored_type, it.working, it.where);
    after = fold_extended(it.arithmetic, after, operand, it.working, it.working, it.where);
    after = fold_extended(op::convert, after, after, it.working, stored_type, it.where);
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
  if (from.is_extended || to.is_extended) return fold_extended(op::convert, given, given, from.type, to.type, it.where);
  if (to.is_pointer) return from.is_pointer ? given : places_.null;
  return from.is_pointer ? places_.compare(opcode::not_equal, given, places_.null) : memory_.convert(given, from, to);
}

constexpr value lowering::binary(const expression& it) {
  descend(3, it.where);
  const value a = evaluate(it.a);
  const value b = evaluate(it.b);
  frames_ -= 3;
  const type_id operand_type = expressions_[it.a].type;
  if (plain(operand_type) == long_double_type) return fold_extended(it.kind, a, b, operand_type, it.type, it.where);
  if (a > 0) return operate(it.kind, a, b, forms_[operand_type]);
  if (it.kind >= op::equal) return places_.compare(opcode(it.kind), a, b);
  if (it.kind != op::difference) return step(it.kind, a, b, operand_type);
  return compute_.width.widen(places_.difference(a, b, forms_[tree_.types[operand_type].target].size), true);
}

constexpr value lowering::step(op kind, value from, value steps, type_id pointer_type) {
  const int size = forms_[tree_.types[pointer_type].target].size;
  places_.depend_on_surroundings(from, size);
  steps = safety_.word_of(steps);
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
