// Finds out whether code can reach `if consteval` or `std::is_constant_evaluated()`, without running it.
#pragma once

#include <sheen/generator/front/calls/calls.hpp>

namespace sheen::generator {

/// Nowhere if the text is not the program's own.
constexpr position name_of_function(reader& r, const callee& function) {
  if (function.entity && r.host.entities[function.entity].home != origin::user) return {};
  return function.head.name_at || !function.entity ? function.head.name_at : position_of_entity(r, function.entity);
}

/// Whether a specifier stands before the name of something that is declared outside functions.
constexpr bool is_declared(reader& r, position name_at, name specifier) {
  return mentions(r.tokens, entry_at(r, name_at).first, name_at, specifier);
}

constexpr bool is_declared(reader& r, const callee& function, name specifier) {
  const position name_at = name_of_function(r, function);
  if (!name_at) return false;
  if (!function.is_lambda) return is_declared(r, name_at, specifier);
  return mentions(r.tokens, name_at, function.head.body, specifier);
}

class question_search {
 public:
  constexpr explicit question_search(reader& r) : r_(r) {}

  constexpr bool in_expression(expression_id which) {
    if (!which) return false;
    const expression& node = r_.nodes[which];
    const bool names_function =
        node.kind == op::call || node.kind == op::construct || node.kind == op::function_address;
    if (asks_evaluation(node) || (names_function && in_function(function_id(node.index)))) return true;
    for (int i = 0; i < node.arguments.count; ++i)
      if (in_expression(operand_at(r_, which, i))) return true;
    return in_expression(node.a) || in_expression(node.b) || in_expression(node.c);
  }

  constexpr bool in_function(function_id which) {
    if (functions_.contains(which) || is_library_arithmetic(which)) return false;
    functions_.push(which);
    const function_state& state = r_.known.functions[which];
    if (!has_body(which)) return in_text(*state.source->source);
    if (r_.known.askers.contains(which)) return true;
    for (int i = state.needs; i != 0; i = r_.known.needs[i].next)
      if (in_function(r_.known.needs[i].function)) return true;
    return false;
  }

 private:
  /// The library never asks, and without an object or a pointer it cannot call anything that does.
  [[nodiscard]] constexpr bool is_library_arithmetic(function_id which) const {
    const function& facts = r_.tree.functions[which];
    const routine& target = *r_.known.functions[which].source;
    if (!facts.is_library || target.source->owner || is_record(r_, facts.result)) return false;
    for (int i = 0; i < argument_count(r_, target.signature); ++i)
      if (r_.types[r_.types.referred(argument_at(r_, target.signature, i))].kind > type_kind::half) return false;
    return true;
  }

  constexpr bool has_body(function_id which) {
    const scoped_value current(r_.tree.current);
    try {
      read_body(r_, which);
    } catch (const refusal&) {
      return false;
    }
    return r_.known.functions[which].state == progress::read;
  }

  /// The host can evaluate a function that is no device code. Its text is searched, with all that it names.
  constexpr bool in_text(const callee& function) {
    const position name_at = name_of_function(r_, function);
    if (!name_at) return false;
    const scope* names = function.owner && !function.is_lambda ? scope_of_class(r_, function.owner)
                         : function.context                    ? function.context
                                                               : scope_of(r_, r_.host.entities[function.entity].parent);
    return in_declaration(name_at, names);
  }

  constexpr bool in_declaration(position name_at, const scope* names) {
    if (!name_at || declarations_.contains(name_at)) return false;
    declarations_.push(name_at);
    const int last = entry_at(r_, name_at).last;
    entry_at(r_, position(last));
    const excursion trip(r_, name_at, names);
    for (advance(r_); r_.at < last; advance(r_)) {
      const name before = r_.tokens[r_.at - 1].word;
      if (r_.word == "is_constant_evaluated"_n || r_.word == "__builtin_is_constant_evaluated"_n ||
          (r_.word == "consteval"_n && peek(r_) == "{"_n))
        return true;
      if (at_identifier(r_) && r_.word != "std"_n && before != "."_n && before != "->"_n && before != "::"_n &&
          in_meaning(meaning_here()))
        return true;
    }
    return false;
  }

  /// Locals and template parameters are not in scope, so they mean nothing, or something that is searched in vain.
  constexpr meaning meaning_here() {
    const excursion trip(r_);
    try {
      meaning named = read_first_name(r_);
      while (named.kind == meaning_kind::name_space && accept(r_, "::"_n))
        named = lookup_in(r_, named, read_name_part(r_));
      return named;
    } catch (const refusal&) {
      return {};
    }
  }

  constexpr bool in_meaning(const meaning& named) {
    for (int i = 0; i < named.overloads.count; ++i)
      if (in_text(*r_.known.overloads[named.overloads.first + i].function)) return true;
    const entity_id what = named.kind == meaning_kind::type            ? entity_id(r_.types[named.type].entity)
                           : named.kind == meaning_kind::template_name ? named.entity
                                                                       : entity_id{};
    const entity& facts = r_.host.entities[what];
    return what && facts.home == origin::user && facts.parent &&
           in_declaration(position_of_entity(r_, what), scope_of(r_, facts.parent));
  }

  reader& r_;
  list<function_id> functions_;
  list<position> declarations_;
};

}  // namespace sheen::generator
