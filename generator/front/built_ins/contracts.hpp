// The preconditions and postconditions of a function, which reflection does not show. They stand on its first
// declaration, and the definition need not repeat them.
#pragma once

#include <sheen/generator/front/built_ins/predicates.hpp>
#include <sheen/generator/front/text/definitions.hpp>

namespace sheen::generator {

/// A friend declaration, if it is one of this function.
constexpr const callee* as_friend(reader& r, callee& function, position declared) {
  const outline_entry& owner = r.texts.entry(entry_at(r, declared).parent);
  const entity_id around = namespace_of_entry(r, owner.parent);
  if (around && around != r.host.entities[function.entity].parent) return nullptr;
  list<entity_id> found;
  if (around) r.host.find(around, owner.word, sketch_at(r, position(owner.name_token)), found);
  if (found.empty() || r.host.entities[found[0]].kind != entity_kind::type)
    refuse(declared, "Sheen cannot read contracts that stand only on a friend of a template or a nested class",
           "repeat them on the definition");
  const type_id record = r.host.type_of(found[0]);
  callee& other = *callee_in_text(r, declared, scope_of_class(r, record), record);
  complete_callee(r, other, declared);
  const bool is_same = other.is_template == function.is_template &&
                       have_same_parameters(r, other.traits.signature, function.traits.signature);
  return is_same ? &other : nullptr;
}

/// The earlier declaration that has the contracts of a definition with none of its own.
constexpr const callee* declaration_with_contracts(reader& r, callee& function, const callee& definition) {
  const position defined = definition.head.name_at;
  const bool is_specialization = function.is_template && definition.template_parameters.count == 0;
  if (!function.entity || definition.is_lambda || is_specialization) return nullptr;
  const outline_entry& own = entry_at(r, defined);
  const run with_contracts = r.texts.find(topic::with_contracts, 0, own.word);
  if (with_contracts.count == 0) return nullptr;
  for (const callee* earlier = earlier_declaration(r, function, defined, topic::prototypes); earlier;
       earlier = earlier_declaration(r, function, earlier->head.name_at, topic::prototypes)) {
    if (!earlier->head.contracts) continue;
    const position declared = earlier->head.name_at;
    // Templates with the same parameters can still be different functions.
    const run templates = r.texts.find(topic::templates, r.texts.entry(own.parent).word, own.word);
    if (!function.is_template || templates.count < 2 || are_written_alike(r, defined, declared)) return earlier;
    bool is_of_another = false;
    for (int i = 0; i < templates.count; ++i)
      is_of_another |= are_written_alike(r, position(r.texts.entry(r.texts.value(templates, i)).name_token), declared);
    if (!is_of_another)
      refuse(declared, "Sheen cannot tell which definition these contracts belong to", "repeat them on the definition");
  }
  for (int i = 0; i < with_contracts.count && !is_member(function); ++i) {
    const outline_entry& entry = r.texts.entry(r.texts.value(with_contracts, i));
    if (!entry.is_friend || entry.name_token > defined) continue;
    if (const callee* found = as_friend(r, function, position(entry.name_token))) return found;
  }
  return nullptr;
}

constexpr void read_contract_specifiers(reader& r, position first, function& made) {
  expression_id result{};
  for (move_to(r, first); starts_contract(r.tokens, r.at);) {
    if (r.word == "pre"_n) {
      made.before = make_sequence(r, made.before, read_contract(r, check_kind::precondition));
      continue;
    }
    if (!result && plain(made.result) != void_type) {
      made.returned = new_variable(r, reference_to(r, r.types.referred(made.result), true), {});
      result = place_of(r, made.returned, here(r));
    }
    made.after = make_sequence(r, made.after, read_contract(r, check_kind::postcondition, result));
  }
}

/// Another declaration has its own names for the parameters. `next` is the first one's variable.
constexpr void rename_parameters(reader& r, const callee& declaration, int next) {
  parameter_list parameters;
  read_parameters_of(r, declaration, parameters);
  for (const parameter_text& text : parameters.written) {
    operands places;
    list<type_id> declared;
    for (int k = text.first; k < text.first + text.count; ++k) {
      places.push(place_of(r, variable_id(next++), declaration.head.name_at));
      declared.push(parameters.types[k]);
    }
    if (text.word && text.is_pack)
      bind_value_pack(r, text.word, places, r.types.compound(type_kind::pack, no_type, declared));
    if (text.word && !text.is_pack) bind_value(r, text.word, places[0], declared[0]);
  }
}

/// The body has been read, so the result's type is known. The parameters and any `object` are in scope.
constexpr void read_contracts(reader& r, const routine& target, const callee& text, expression_id object,
                              function& made) {
  if (!r.tree.options.contracts) return;
  if (text.head.contracts) return read_contract_specifiers(r, text.head.contracts, made);
  const callee* earlier = made.is_library ? nullptr : declaration_with_contracts(r, *target.source, text);
  if (!earlier) return;
  const inside_function trip(r, *earlier, earlier->template_parameters.count ? target.template_arguments : no_type);
  if (object) bind_value(r, "this"_n, object, r.nodes[object].type);
  rename_parameters(r, *earlier, made.parameters.first + (object ? 1 : 0));
  read_contract_specifiers(r, earlier->head.contracts, made);
}

}  // namespace sheen::generator
