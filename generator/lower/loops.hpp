// A loop is lowered again if its end undoes what its start assumed: see `flow::end_loop`.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr void lowering::loop(statement_id which) {
  const statement& it = statements_[which];
  const bool tests_first = it.kind == statement_kind::loop;
  const std::int64_t trips = tests_first ? trip_count(which) : -1;
  if (tests_first && unroll(which, trips)) return;
  if (!tests_first || !loop_in_32_bits(which, trips)) emit_loop(which, trips);
}

constexpr void lowering::emit_loop(statement_id which, std::int64_t trips) {
  const statement& it = statements_[which];
  const bool tests_first = it.kind == statement_kind::loop;
  value again{};
  do {
    flow_.begin_loop();
    if (tests_first && it.value) flow_.test(evaluate_whole(it.value));
    execute(it.body, by_continue);
    flow_.begin_step();
    if (!compute_.in_library && it.where) code_.where = it.where;
    if (it.step) evaluate_whole(it.step);
    if (!tests_first) again = evaluate_whole(it.value);
    flow_.offer_unrolling(trips);
  } while (!flow_.end_loop(again));
}

/// Returns whether the loop has ended. The count is only a guess, and a loop can take over after any trip.
constexpr bool lowering::unroll(statement_id which, std::int64_t trips) {
  const statement& it = statements_[which];
  if (trips < 0 || !unrolling_.approve(which, trips)) return false;
  for (;; --trips) {
    const ir::instruction& condition = at_[evaluate_whole(it.value)];
    if (condition.is_constant && !condition.bits) return true;
    if (!condition.is_constant || trips < 0) return false;
    const int start = flow_.time;
    flow_.begin_block(by_continue);
    execute(it.body, by_continue);
    flow_.end_block();
    if (memory_.group) memory_.group->pieces.release(start);
    evaluate_whole(it.step);
  }
}

/// For a loop that is worth unrolling, with a comparison of two known things and a fixed step, or else negative.
constexpr std::int64_t lowering::trip_count(statement_id which) {
  const statement& it = statements_[which];
  if (!it.value || !it.step || expressions_[it.value].has_effects || !unrolling_.is_candidate(which)) return -1;
  const expression& test = expressions_[it.value];
  const expression* change = &expressions_[it.step];
  while (change->kind == op::sequence) change = &expressions_[change->a];
  if (test.kind < op::not_equal || test.kind > op::greater_equal) return -1;
  if (change->kind != op::update && change->kind != op::post_update) return -1;
  if (expressions_[change->b].has_effects || hides_effects(it.value) || hides_effects(change->b)) return -1;
  const layout& form = forms_[expressions_[test.a].type];
  if (form.is_extended || ir::is_float(form.held_as) || ir::is_float(forms_[expressions_[change->b].type].held_as))
    return -1;

  const value a = evaluate(test.a);
  const value b = evaluate(test.b);
  const ir::instruction& distance =
      at_[form.is_pointer ? places_.difference(b, a, forms_[tree_.types[form.type].target].size)
                          : compute_.width.low_word(compute_.binary(opcode::subtract, b, a))];
  if (!distance.is_constant) return -1;
  const ir::instruction& stride = at_[evaluate(change->b)];
  const auto size_of = [](std::uint64_t bits) { return ir::common_divisor(static_cast<std::int32_t>(bits), 0); };
  if (!stride.is_constant || size_of(stride.bits) == 0) return -1;
  const std::int64_t span = size_of(distance.bits) + (test.kind == op::less_equal || test.kind == op::greater_equal);
  return (span + size_of(stride.bits) - 1) / size_of(stride.bits);
}

/// Counts `for (std::size_t i = a; i < b; ++i)` in a word, if a and b fit in one. Returns whether that held.
constexpr bool lowering::loop_in_32_bits(statement_id which, std::int64_t trips) {
  const statement& it = statements_[which];
  const expression& test = expressions_[it.value];
  const expression& change = expressions_[it.step];
  const expression& counted = expressions_[change.a];
  if (change.kind != op::update && change.kind != op::post_update) return false;
  if (test.kind != op::less || change.arithmetic != op::add || counted.kind != op::variable) return false;
  const layout& form = forms_[counted.type];
  const expression& stride = expressions_[change.b];
  if (form.held_as != ir::int64 || forms_[change.working].held_as != ir::int64) return false;
  if (stride.kind != op::constant || stride.bits >> 31 != 0) return false;
  const value place = evaluate(change.a);
  object& whole = places_.objects[places_[place].root];
  if (whole.form != &form || whole.kind != storage::local || wide_loops_[which]) return false;
  const ir::narrow_form start = compute_.width.narrow(memory_.load(place, form));
  if (!start.by_zeros) return false;

  const value counter = code_.declare(opcode::variable, ir::int32, 0, code_.size);
  code_.store(counter, start.value);
  bool holds = true;
  do {
    flow_.begin_loop();
    const value count = code_.load(counter);
    memory_.store(place, form, compute_.width.widen(count, false));
    // Any store to the variable thaws it.
    whole.is_frozen = true;
    const value condition = evaluate_whole(it.value);
    const ir::instruction& compared = at_[condition];
    holds = compared.code == opcode::less && !compared.is_signed && compared.a == count &&
            (at_[compared.b].is_natural || stride.bits == 1);
    flow_.test(condition);
    if (holds) {
      at_[count].is_natural = at_[compared.b].is_natural;
      execute(it.body, by_continue);
      holds = whole.is_frozen;
    }
    whole.is_frozen = false;
    flow_.begin_step();
    code_.store(counter, compute_.plus(count, static_cast<std::int64_t>(stride.bits)));
    if (!holds) flow_.spoil_loops(flow_.loop_start - 1, flow_.loop_start);
    flow_.offer_unrolling(trips);
  } while (!flow_.end_loop() && holds);
  wide_loops_[which] = !holds;
  return holds;
}

}  // namespace sheen::generator::lower
