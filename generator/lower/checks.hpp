// Contracts, printing, and the operators that have a safety check.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr void lowering::check(const expression& it) {
  const auto kind = static_cast<check_kind>(it.index);
  const bool is_own = kind >= check_kind::library && (kind != check_kind::error_path || compute_.in_library);
  const scoped_value located(code_.where, is_own ? code_.where : it.where);
  const value holds = evaluate(it.a);
  memory_.checks.add(holds, kind, static_cast<position>(it.bits));
}

/// `result` is a scalar, or the place of anything else.
constexpr void lowering::check_result(const function& callee, value result) {
  const layout& form = forms_[callee.result];
  if (callee.returned && form.is_scalar && !tree_.types.is_reference(callee.result)) {
    const value scalar = result;
    memory_.store(result = memory_.local.make(form), form, scalar);
  }
  bound_[callee.returned] = result;
  evaluate_whole(callee.after);
}

/// The place of an element. One past the last may have its address taken.
constexpr value lowering::element(const expression& it, bool is_only_addressed) {
  const value array = evaluate(it.a);
  const value index = safety_.word_of(evaluate(it.b));
  const int length = tree_.types[expressions_[it.a].type].length;
  const value checked = safety_.guarded_subscript(index, length + (is_only_addressed ? 1 : 0));
  return places_.advance(array, checked, forms_[it.type].size);
}

/// An arithmetic operator or a comparison.
constexpr value lowering::operate(op kind, value a, value b, const layout& form) {
  if ((kind == op::divide || kind == op::remainder) && !ir::is_float(form.held_as))
    b = safety_.guarded_divisor(a, b, form);
  if (kind == op::multiply && form.is_signed && form.held_as == ir::int32)
    return at_[b].is_constant ? compute_.multiply(safety_.saturated(a, b), b)
                              : compute_.multiply(a, safety_.saturated(b, a));
  return compute_.binary(opcode(kind), a, b, form.is_signed);
}

constexpr checking lowering::checking_in(const function& callee) {
  if (callee.checks != checking::inherited) return tree_.options.is_checked ? checking::on : callee.checks;
  if (safety_.mode != checking::trusted) return safety_.mode;
  const bool is_function_object = callee.where && texts_.token_at(callee.where).word == "operator"_n &&
                                  texts_.token_at(position(callee.where + 1)).word == "("_n;
  const bool is_own = callee.is_library || (callee.where && texts_.origin_at(callee.where) == origin::sheen);
  return is_own && !is_function_object ? checking::trusted : checking::on;
}

/// Only where the source has the number, or the read is sure to happen. An unrolled loop may well skip it.
constexpr void lowering::refuse_beyond_window(const expression& call, const argument* arguments) {
  const pointer& window = places_[memory_.load(
      arguments[0].given, forms_[tree_.types.referred(parameter(tree_.functions[call.index], 0).type)])];
  if (window.condition || places_.objects[window.root].kind != storage::window) return;
  const window_shape& shape = code_.windows[places_.objects[window.root].number].shape;
  for (int axis = 0; axis < shape.rank; ++axis) {
    const ir::instruction& given = at_[arguments[1 + axis].given];
    const int distance = static_cast<std::int32_t>(given.bits), radius = shape.radius[axis];
    if (!given.is_constant || (distance >= -radius && distance <= radius)) continue;
    if (expressions_[tree_.arguments[call.arguments.first + 1 + axis]].kind != op::constant &&
        !memory_.local.is_unconditional())
      continue;
    refuse(call.where,
           std::string("the offset ") + (distance < 0 ? "-" : "") + decimal(ir::common_divisor(distance, 0)) +
               " is beyond this window's radius of " + decimal(radius),
           "give the window a larger radius");
  }
}

constexpr void lowering::print(expression_id call) {
  const expression& it = expressions_[call];
  const int count = it.arguments.count;
  const expression_id* given = &tree_.arguments[0] + it.arguments.first;
  list<value> values;
  for (int i = 0; i < count; ++i) values.push({});
  for (int turn = 0; turn < count; ++turn) {
    const int i = turn < it.in_order ? turn : count - 1 - (turn - it.in_order);
    values[i] = evaluate(given[i]);
  }
  list<value> words;
  for (int i = 0; i < count; ++i) {
    const layout& form = forms_[expressions_[given[i]].type];
    if (!form.is_scalar) continue;
    const layout& widened = form.size < 4 ? forms_[int_type] : form;
    for (const value word : bits_of(memory_.convert(values[i], form, widened), widened)) words.push(word);
  }
  memory_.checks.add_print(call, words);
}

/// Whether an expression may act although it passes nothing that could be changed.
constexpr bool lowering::hides_effects(expression_id which) const {
  if ((!tree_.has_prints && !tree_.hides_effects && !tree_.has_destructors) || !which) return false;
  const expression& it = expressions_[which];
  if (tree_.types[it.type].has_destructor && (it.kind == op::temporary || it.category == value_category::value))
    return true;
  const bool calls = it.kind == op::call_pointer || it.kind == op::construct || it.kind == op::call;
  if (calls &&
      (tree_.hides_effects || (tree_.has_prints && (it.kind != op::call || !tree_.functions[it.index].is_library))))
    return true;
  for (int i = 0; i < it.arguments.count; ++i) {
    if (hides_effects(tree_.arguments[it.arguments.first + i])) return true;
  }
  return hides_effects(it.a) || hides_effects(it.b) || hides_effects(it.c);
}

}  // namespace sheen::generator::lower
