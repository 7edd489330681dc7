// The choice of a constructor or a conversion function.
#pragma once

#include <sheen/generator/front/calls/overloads.hpp>

namespace sheen::generator {

constexpr bool copies_class(reader& r, const callee& function, type_id record) {
  const type_id signature = function.traits.signature;
  return argument_count(r, signature) >= 1 && function.traits.required <= 1 &&
         plain(r.types.referred(argument_at(r, signature, 0))) == plain(record);
}

/// The stand-in of a local class has every implicit function, of which those that it declares take the place.
constexpr void own_functions(reader& r, type_id record, name word, list<overload>& functions) {
  const int first = functions.size();
  if (facts_of(r, record).is_local) find_local_functions(r, record, word, functions);
  const bool declares_some = functions.size() > first;
  bool declares_copy = false;
  for (int i = first; i < functions.size(); ++i) {
    complete_callee(r, *functions[i].function, here(r));
    declares_copy |= copies_class(r, *functions[i].function, record);
  }
  list<entity_id> found;
  if (r.types[record].entity) r.host.find(entity_id(r.types[record].entity), word, 0, found);
  for (const entity_id function : found) {
    if (declares_some && (declares_copy || r.host.traits_of_function(function).required == 0)) continue;
    functions.push({callee_of(r, function), false});
  }
}

/// Adds the bases that `using base::base` names.
constexpr void find_constructor_bases(reader& r, type_id record, list<type_id>& bases) {
  const class_facts& facts = facts_of(r, record);
  if (facts.parts.count == 0 || !is_base(r, record, r.known.parts[facts.parts.first]) || facts.is_foreign) return;
  const scope* names = scope_of_class(r, record);
  if (!facts.entry) require_position(r, entity_id(r.types[record].entity), "the definition of", here(r));
  const run usings = r.texts.find(topic::member_usings, facts.entry);
  for (int i = 0; i < usings.count; ++i) {
    const outline_entry& entry = r.texts.entry(r.texts.value(usings, i));
    if (entry.kind != outline_kind::using_declaration) continue;
    const excursion trip(r, position(entry.name_token + 1), names);
    const name last = r.tokens[entry.last - 1].word;
    if (r.tokens[entry.last - 1].kind != token_kind::identifier || !mentions(r.tokens, r.at, entry.last - 1, last))
      continue;
    // The name before the last "::" is the base. If it is an alias, the last one means nothing by itself.
    const meaning base =
        r.at + 3 == entry.last ? lookup(r, r.word, here(r), sketch_at(r, here(r)), true) : read_name(r);
    if (base.kind == meaning_kind::type && find_base(r, record, base.type) > 0) bases.push(plain(base.type));
  }
}

constexpr void enter_constructors(reader& r, contest& among, type_id record, const operands& arguments,
                                  call_shape shape) {
  among.enter_found(constructor_name, plain(record), arguments, shape, [&] {
    list<overload> constructors;
    own_functions(r, record, constructor_name, constructors);
    among.enter(constructors.begin(), constructors.size(), arguments, shape);
    return true;
  });
  list<type_id> bases;
  if (!arguments.empty()) find_constructor_bases(r, record, bases);
  shape.is_inherited = true;
  for (const type_id base : bases) {
    // Copying and moving are not inherited.
    shape.no_copy_of = base;
    if (arguments.size() > 1 || find_base(r, r.nodes[arguments[0]].type, base) < 0)
      enter_constructors(r, among, base, arguments, shape);
  }
}

constexpr void find_conversion_functions(reader& r, type_id record, list<overload>& functions) {
  const int outer = functions.size();
  list<overload> own;
  own_functions(r, record, conversion_name, own);
  for (const overload& next : own) {
    if (facts_of(r, record).is_foreign && next.function->is_template) continue;
    complete_callee(r, *next.function, here(r));
    bool is_hidden = false;
    for (int i = 0; i < outer; ++i)
      is_hidden |=
          r.types[functions[i].function->traits.signature].target == r.types[next.function->traits.signature].target;
    if (!is_hidden) functions.push(next);
  }
  const run parts = facts_of(r, record).parts;
  for (int i = 0; i < parts.count && is_base(r, record, r.known.parts[parts.first + i]); ++i)
    find_conversion_functions(r, r.known.parts[parts.first + i].type, functions);
}

/// An operand that only has a type, as `std::declval` gives.
constexpr expression_id make_unevaluated(reader& r, type_id type, position where) {
  const type_kind kind = r.types[type].kind;
  return make(r, op::undefined, r.types.referred(type), where, {}, {},
              kind == type_kind::lvalue_reference   ? value_category::lvalue
              : kind == type_kind::rvalue_reference ? value_category::xvalue
                                                    : value_category::value);
}

constexpr type_id result_of(reader& r, routine& target, position where);

constexpr void enter_conversion_functions(reader& r, contest& among, expression_id from, type_id to,
                                          initialization style) {
  const position where = r.nodes[from].where;
  list<overload> functions;
  find_conversion_functions(r, r.nodes[from].type, functions);
  for (const overload& next : functions) {
    callee& function = *next.function;
    deduction found(r, function.template_parameters);
    if (function.is_template &&
        !deduce(r, bare_pattern(r, r.types[function.traits.signature].target), plain(r.types.referred(to)), found))
      continue;
    routine* target = function.is_template ? instantiate(r, function, found) : &routine_of(r, function, where);
    if (!target) continue;
    const conversion result = find_conversion(r, make_unevaluated(r, result_of(r, *target, where), where), to, false);
    const bool allows_explicit = style == initialization::direct && result.worst == rank::exact;
    const bool needs_lvalue = r.types[to].kind == type_kind::lvalue_reference;
    if (needs_lvalue && r.types[result_of(r, *target, where)].kind != type_kind::lvalue_reference) continue;
    if (result.worst != rank::none) among.enter(*target, false, {}, {from, true, {}, false, allows_explicit}, result);
  }
}

constexpr conversion find_user_conversion(reader& r, expression_id from, type_id to, initialization style) {
  const expression& node = r.nodes[from];
  const conversion unknown{rank::user, rank::exact, to};
  const bool is_closure = is_record(r, node.type) && r.host.entities[r.types[node.type].entity].label.empty();
  if (is_closure && r.types[to].kind == type_kind::pointer)
    return r.types[r.types[to].target].kind == type_kind::function ? unknown : conversion{};
  const bool makes_class = is_record(r, to) && find_facts(r, to);
  if (makes_class && facts_of(r, to).is_foreign)
    return !holds_closure(r, node.type) && !r.host.is_convertible(type_and_category(r, from), to) ? conversion{}
                                                                                                  : unknown;
  contest among(r, node.where);
  if (makes_class && !facts_of(r, to).traits.is_aggregate) {
    operands only;
    only.push(from);
    enter_constructors(r, among, to, only, {{}, false, {}, false, false});
  }
  if (is_record(r, node.type) && find_facts(r, node.type)) enter_conversion_functions(r, among, from, to, style);
  if (among.empty()) return {};
  const candidate* best = among.best();
  if (!best) return unknown;
  return {rank::user, best->result.target ? best->result.worst : rank::exact, to, false, false, false, 0, best->target};
}

}  // namespace sheen::generator
