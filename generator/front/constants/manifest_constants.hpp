// Initialisers that the host evaluates as constants if it can, so that `if consteval` is true in them.
#pragma once

#include <sheen/generator/front/constants/interpreter.hpp>

namespace sheen::generator {

enum class constancy : std::uint8_t { constant, run_time, unsure };

struct trial {
  constancy verdict;
  expression_id value;  ///< None for a place or a pointer, even if it is constant.
  bool may_have_asked;
};

/// `end` is where the host makes the attempt. Sheen folds `const` globals that the host may not use in a constant, so
/// meeting one leaves a tentative evaluation unsure.
constexpr trial try_as_constant(reader& r, expression_id value, evaluation how, position end) {
  const scoped_value current(r.tree.current);
  const int reads = r.known.global_reads.size();
  interpreter machine(r, how, true);
  expression_id result{};
  try {
    const type_id type = r.nodes[value].type;
    if (is_place(r, value) || r.types[type].holds_pointers || type == void_type) {
      machine.run(value);
    } else {
      result = machine.result_of(value);
    }
  } catch (const interpreter::not_constant& failure) {
    return {failure.is_certain ? constancy::run_time : constancy::unsure, {}, true};
  } catch (const refusal&) {
    return {constancy::unsure, {}, true};
  }
  const bool is_sure =
      how == evaluation::manifest || (reads == r.known.global_reads.size() && machine.last_definition < end);
  return {is_sure ? constancy::constant : constancy::unsure, result, machine.may_have_asked};
}

/// Puts the host's value in the place of an expression that can ask how it is evaluated.
constexpr void apply_trial(reader& r, expression_id value, const trial& outcome, position where) {
  if (outcome.verdict == constancy::run_time || !outcome.may_have_asked) return;
  if (outcome.verdict == constancy::unsure || !outcome.value)
    refuse(where,
           "this reaches 'if consteval' or std::is_constant_evaluated(), and Sheen cannot work out what the host makes "
           "of it",
           "make it a constexpr variable that holds no pointer, outside the function; or a local that is not const");
  r.nodes[value] = r.nodes[outcome.value];
}

/// Visits the initialisers of the temporaries whose lives a variable extends. GCC tries each as a constant.
template <class Visit> constexpr void each_extended_temporary(reader& r, expression_id which, const Visit& visit) {
  const expression& node = r.nodes[which];
  switch (node.kind) {
    case op::temporary: each_extended_temporary(r, node.a, visit); return is_place(r, node.a) ? void() : visit(node.a);
    case op::aggregate:
      for (int i = 0; i < node.arguments.count && r.types[node.type].holds_pointers; ++i)
        each_extended_temporary(r, operand_at(r, which, i), visit);
      return;
    case op::member:
    case op::element:
    case op::address:
    case op::decay: return each_extended_temporary(r, node.a, visit);
    case op::choose: each_extended_temporary(r, node.c, visit); [[fallthrough]];
    case op::sequence: return each_extended_temporary(r, node.b, visit);
    default: return;
  }
}

}  // namespace sheen::generator
