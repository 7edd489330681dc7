// Contracts, the checks of the checked mode that are not on memory, and printing.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr void lowering::check(const expression& it) {
  const auto kind = static_cast<check_kind>(it.index);
  const bool is_own = kind >= check_kind::library;
  const scoped_value located(code_.where, is_own ? code_.where : it.where);
  const id holds = evaluate(it.a);
  report_.check(holds, {kind, code_.where, kind == check_kind::bounds ? position{} : static_cast<position>(it.bits)});
}

/// `result` is a scalar, or the place of anything else.
constexpr void lowering::check_result(const function& callee, value result) {
  const layout& form = forms_[callee.result];
  if (callee.returned && form.is_scalar && !ir_.types.is_reference(callee.result)) {
    const value scalar = result;
    memory_.store(result = memory_.local.make(form), form, scalar);
  }
  bound_[callee.returned] = result;
  evaluate(callee.after);
}

/// The place of an element. One past the last may have its address taken.
constexpr value lowering::element(const expression& it, bool is_only_addressed) {
  const value array = evaluate(it.a);
  const id index = evaluate(it.b);
  if (ir_.options.is_checked) {
    const layout& form = forms_[at_[index].type == code_.word ? unsigned_type : unsigned_long_type];
    const id limit = compute_.constant(ir_.types[expressions_[it.a].type].length + (is_only_addressed ? 1 : 0), form);
    report_.check(compute_.binary(op::less, index, limit, form), check_kind::bounds);
  }
  return places_.advance(array, compute_.width.low_word(index), forms_[it.type].size);
}

/// An arithmetic operator or a comparison.
constexpr id lowering::operate(op kind, id a, id b, const layout& form) {
  if ((kind != op::divide && kind != op::remainder) || compute_.is_float(form))
    return compute_.binary(kind, a, b, form);
  const bool is_known = at_[b].is_constant;
  const id minus_one = compute_.constant(~std::uint64_t{0}, form);
  if (is_known && at_[b].bits != 0 && b != minus_one) return compute_.binary(kind, a, b, form);
  if (ir_.options.is_checked) {
    id holds = compute_.binary(op::not_equal, b, compute_.constant(0, form), form);
    if (form.is_signed) {
      const id lowest = compute_.constant(std::uint64_t{1} << ((8 * form.size) - 1), form);
      const id fits = compute_.select(compute_.binary(op::equal, b, minus_one, form),
                                      compute_.binary(op::not_equal, a, lowest, form), code_.truth(true));
      holds = compute_.both(holds, fits);
    }
    report_.check(holds, check_kind::division);
  }
  return compute_.binary(kind, a, places_.failure.guarded(b, 1), form);
}

constexpr void lowering::print(expression_id call) {
  const expression& it = expressions_[call];
  const int count = it.arguments.count;
  const expression_id* given = &ir_.arguments[0] + it.arguments.first;
  list<value> values;
  for (int i = 0; i < count; ++i) values.push({});
  for (int turn = 0; turn < count; ++turn) {
    const int i = turn < it.in_order ? turn : count - 1 - (turn - it.in_order);
    values[i] = evaluate(given[i]);
  }
  list<id> words;
  for (int i = 0; i < count; ++i) {
    const layout& form = forms_[expressions_[given[i]].type];
    if (!form.is_scalar) continue;
    const layout& widened = form.size < 4 ? compute_.signed_word : form;
    for (const id word : bits_of(compute_.convert(values[i], form, widened), widened)) words.push(word);
  }
  report_.print(call, words);
}

/// Whether evaluating this once more than the source does could print something.
constexpr bool lowering::may_print(expression_id which) const {
  if (!ir_.has_prints || !which) return false;
  const expression& it = expressions_[which];
  if (it.kind == op::call_pointer || it.kind == op::construct) return true;
  if (it.kind == op::call && !ir_.functions[it.index].is_library) return true;
  for (int i = 0; i < it.arguments.count; ++i) {
    if (may_print(ir_.arguments[it.arguments.first + i])) return true;
  }
  return may_print(it.a) || may_print(it.b) || may_print(it.c);
}

}  // namespace sheen::generator::lower
