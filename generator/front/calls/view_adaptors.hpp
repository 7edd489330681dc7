// Generic lambdas in the standard library's views. The host checks a view's function, and cannot call one that exists
// only on the device. So the lambda is tried with each argument that the view may ask about, and the host gets the
// results.
#pragma once

#include <sheen/generator/front/calls/calls.hpp>

namespace sheen::generator {

/// `open` is the parenthesis of a call of the object `adaptor`.
constexpr void prepare_for_view(reader& r, expression_id adaptor, const operands& arguments, int open) {
  const name word = r.tokens[open - 1].word;
  if (!is_one_of(word, {"transform"_n, "filter"_n, "take_while"_n, "drop_while"_n}) || arguments.empty()) return;
  const expression& function = r.nodes[arguments.back()];
  if (r.host.entities[r.types[r.nodes[adaptor].type].entity].home != origin::standard || !is_record(r, function.type))
    return;
  // A lambda that has a name could be asked about anything.
  if (r.types[function.type].entity || function.category != value_category::value) return;
  class_facts& closure = facts_of(r, function.type);
  if (closure.is_introduced || !closure.call_operator->is_template || !closure.call_operator->traits.is_const) return;

  int start = open - 1;
  while (r.tokens[start - 1].word == "::"_n) start -= r.tokens[start - 2].kind == token_kind::identifier ? 2 : 1;
  const expression_id range = arguments.size() == 2        ? arguments[0]
                              : start == r.body.after_pipe ? r.body.piped
                                                           : expression_id{};
  if (!range) return;
  const position where{open};
  list<type_id> operand;
  operand.push(reference_to(r, r.nodes[range].type, r.nodes[range].category == value_category::lvalue));
  const entity_id asked = substitute(r, library_name(r, "view_arguments", where).entity, operand, where);
  if (!asked) return;

  const type_id all = r.host.type_of(asked);
  list<type_id> calls;
  for (int i = 0; i < (word == "transform"_n ? 2 : 3); ++i) {
    list<type_id> call, parameter;
    call.push(reference_to(r, function.type, true));
    call.push(argument_at(r, all, i));
    parameter.push(argument_at(r, all, i));
    const type_id result = invocation_result(r, call, where);
    if (!result) return;
    calls.push(r.types.compound(type_kind::function, result, parameter));
  }
  closure.known_calls = r.types.compound(type_kind::pack, no_type, calls);
}

}  // namespace sheen::generator
