// Contracts, the checks of the checked mode that are not on memory, and printing.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr void lowering::check(const expression& it) {
  const auto kind = static_cast<check_kind>(it.index);
  const bool is_own = kind >= check_kind::library && (kind != check_kind::error_path || compute_.in_library);
  const scoped_value located(code_.where, is_own ? code_.where : it.where);
  const value holds = evaluate(it.a);
  memory_.checks.add(holds, kind, kind == check_kind::bounds ? position{} : static_cast<position>(it.bits));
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
  const value index = evaluate(it.b);
  if (tree_.options.is_checked) {
    const value whole = at_[index].of == ir::int64 ? index : compute_.width.low_word(index);
    const int length = tree_.types[expressions_[it.a].type].length + (is_only_addressed ? 1 : 0);
    memory_.checks.add(compute_.below(whole, compute_.constant(length, at_[whole].of)), check_kind::bounds);
  }
  return places_.advance(array, compute_.width.low_word(index), forms_[it.type].size);
}

/// An arithmetic operator or a comparison.
constexpr value lowering::operate(op kind, value a, value b, const layout& form) {
  if (tree_.options.is_checked && (kind == op::divide || kind == op::remainder) && !ir::is_float(form.held_as)) {
    value holds = compute_.binary(opcode::not_equal, b, compute_.constant(0, form.held_as));
    if (form.is_signed) {
      const value lowest = compute_.constant(std::uint64_t{1} << ((8 * form.size) - 1), form.held_as);
      const value is_other = compute_.binary(opcode::not_equal, b, compute_.constant(~std::uint64_t{0}, form.held_as));
      holds = compute_.both(holds, compute_.either(is_other, compute_.binary(opcode::not_equal, a, lowest)));
    }
    memory_.checks.add(holds, check_kind::division);
  }
  return compute_.binary(opcode(kind), a, b, form.is_signed);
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
