// Instances of function templates, and which of two templates is the more specialised.
#pragma once

#include <sheen/generator/front/templates/constraints.hpp>

namespace sheen::generator {

/// Gives a constant the type of its parameter. False if the argument is of the wrong kind.
constexpr bool fit_argument(reader& r, const template_parameter& parameter, bool is_deduced, type_id& value) {
  const type& facts = r.types[value];
  if (facts.kind == type_kind::pack) {
    list<type_id> elements;
    flatten_arguments(r, value, elements);
    for (type_id& element : elements)
      if (!fit_argument(r, parameter, is_deduced, element)) return false;
    value = r.types.compound(type_kind::pack, no_type, elements);
    return true;
  }
  if ((facts.kind == type_kind::constant) != (parameter.value_type != 0)) return false;
  if (!parameter.value_type) return true;
  move_to(r, parameter.value_type);
  const type_id wanted = plain(read_pointer_operators(r, read_specifiers(r).type));
  if (r.types[wanted].kind > type_kind::floating || r.types[facts.target].kind > type_kind::floating ||
      wanted == facts.target) {
    value = r.types.derived(type_kind::constant, plain(facts.target), facts.bits);
    return true;
  }
  if (is_deduced && !is_const(facts.target)) return false;
  const type_kind from = r.types[facts.target].kind;
  if (r.types[wanted].kind == type_kind::enumeration ||
      (from == type_kind::enumeration && !r.types[facts.target].length))
    return false;
  const std::uint64_t bits = fold_conversion(r.types, facts.bits, r.types[facts.target], r.types[wanted]).bits;
  value = r.types.derived(type_kind::constant, wanted, bits);
  if (from == type_kind::floating || r.types[wanted].kind == type_kind::floating) return from == r.types[wanted].kind;
  return bits == facts.bits && (r.types[wanted].is_signed == r.types[facts.target].is_signed || !(bits >> 63));
}

/// Adds the defaults. Gives the values of all the parameters, or none.
constexpr type_id complete_arguments(reader& r, const callee& function, const deduction& found) {
  const excursion trip(r, function.head.name_at, function.context);
  const without_calls quiet(r, true);
  list<type_id> values;
  for (int i = 0; i < function.template_parameters.count; ++i) {
    const template_parameter& parameter = r.known.template_parameters[function.template_parameters.first + i];
    type_id value = found.values[i];
    if (!value && parameter.is_pack) value = r.types.compound(type_kind::pack, no_type, {});
    if (!value && parameter.fallback) {
      move_to(r, parameter.fallback);
      const scoped_value angles(r.in_angles, true);
      value = read_template_argument(r);
    }
    if (const callee* earlier =
            !value && function.entity && r.host.entities[function.entity].home != origin::sheen
                ? earlier_declaration(r, *callee_of(r, function.entity), function.head.name_at, topic::with_defaults)
                : nullptr)
      return earlier->template_parameters.count == function.template_parameters.count
                 ? complete_arguments(r, *earlier, found)
                 : no_type;
    if (!value || !fit_argument(r, parameter, found.values[i] && !(found.given >> i & 1), value)) return no_type;
    bind_template_argument(r, parameter.word, value);
    values.push(value);
  }
  return r.types.compound(type_kind::pack, no_type, values);
}

constexpr routine* make_instance(reader& r, callee& function, const deduction& found) {
  const type_id values = complete_arguments(r, function, found);
  if (!values) return nullptr;
  routine*& known = r.known.instances[~std::uint64_t(number_of(r, function)), values];
  if (known || !meets_constraints(r, function, values)) return known;
  const inside_function trip(r, function, values);
  const without_calls quiet(r, true);
  parameter_list parameters;
  read_parameters_of(r, function, parameters);
  if (function.head.trailing_result) bind_unevaluated_object(r, function);
  const type_id signature = function_type_of(r, read_result_type(r, function, parameters), parameters);
  bool is_explicit = function.traits.is_explicit;
  if (function.head.explicit_condition) {
    move_to(r, function.head.explicit_condition + 1);
    is_explicit = read_constant_condition(r);
  }
  return known = &r.known.routines[r.known.routines.add({&function, {}, values, signature, is_explicit, false, {}})];
}

/// None if the substitution fails.
constexpr routine* instantiate(reader& r, callee& function, const deduction& found) {
  list<type_id> deduced;
  for (int i = 0; i < function.template_parameters.count; ++i) deduced.push(found.values[i]);
  routine* const failed = &r.known.routines[0];
  routine*& known = r.known.instances[number_of(r, function), r.types.compound(type_kind::pack, no_type, deduced)];
  if (known) return known == failed ? nullptr : known;
  // A constraint that leads back to this instance does not hold.
  known = failed;
  try {
    if (routine* made = make_instance(r, function, found)) return known = made;
  } catch (const refusal& failure) {
    if (failure.ill_formed) return nullptr;
    known = nullptr;
    throw;
  }
  return nullptr;
}

constexpr bool give_arguments(reader& r, const callee& function, type_id written, deduction& found) {
  if (!written) return true;
  list<type_id> flat;
  list<type_id> values;
  flatten_arguments(r, written, flat);
  group_arguments(r, function.template_parameters, flat, values);
  for (int i = 0; i < values.size() && i < flat.size(); ++i) {
    found.values[i] = values[i];
    found.given |= 1U << i;
  }
  return flat.size() <= values.size() || (!values.empty() && r.types[values.back()].kind == type_kind::pack);
}

/// Deduction from the arguments of a call. `written` is the pack of explicit template arguments, if any.
constexpr routine* deduce_call(reader& r, callee& function, const operands& arguments, type_id written) {
  deduction found(r, function.template_parameters);
  if (!give_arguments(r, function, written, found)) return nullptr;
  const type_id signature = function.traits.signature;
  const int count = argument_count(r, signature);
  int next = 0;
  for (int i = 0; i < count; ++i) {
    const type_id pattern = argument_at(r, signature, i);
    if (r.types[pattern].kind != type_kind::expansion) {
      if (next == arguments.size()) continue;
      if (!deduce_from_argument(r, pattern, arguments[next++], found)) return nullptr;
      continue;
    }
    const type_id inner = r.types[pattern].target;
    const bool is_given = !(r.types[inner].mentions & found.packs & ~found.given);
    if (i + 1 < count && is_given)
      refuse(function.head.name_at, "Sheen cannot match arguments to a pack that is not the last parameter",
             "put the pack last");
    if (i + 1 < count) continue;
    for (int k = 0; is_given && k < function.template_parameters.count; ++k) {
      if (!((r.types[inner].mentions & found.packs) >> k & 1) ||
          argument_count(r, found.values[k]) >= arguments.size() - next)
        continue;
      refuse(r.nodes[arguments.back()].where, "Sheen cannot deduce the rest of a pack that is partly written out",
             "write all of its template arguments, or none");
    }
    const auto each = [&](int item) { return deduce_from_argument(r, inner, arguments[next + item], found); };
    if (!is_given && !deduce_expansion(r, inner, arguments.size() - next, found, each)) return nullptr;
    next = arguments.size();
  }
  return next == arguments.size() || function.traits.is_variadic ? instantiate(r, function, found) : nullptr;
}

/// The patterns that partial ordering compares: those that have arguments, with the object's first if it counts.
constexpr void ordering_patterns(reader& r, const callee& function, int count, bool with_object,
                                 list<type_id>& patterns) {
  if (function.word == conversion_name) return patterns.push(r.types[function.traits.signature].target);
  if (with_object && function.traits.has_object)
    patterns.push(reference_to(r, with_const(function.owner, function.traits.is_const), !function.traits.rvalues_only));
  for (int i = 0; i < argument_count(r, function.traits.signature); ++i) {
    const type_id next = argument_at(r, function.traits.signature, i);
    if (patterns.size() < count || r.types[next].kind == type_kind::expansion) patterns.push(next);
  }
}

constexpr type_id bare_pattern(reader& r, type_id pattern) {
  return plain(r.types.referred(r.types[pattern].kind == type_kind::expansion ? r.types[pattern].target : pattern));
}

/// Whether each of `general` can be deduced from its counterpart in `special`.
constexpr bool is_as_specialized(reader& r, const list<type_id>& special, const list<type_id>& general,
                                 run parameters) {
  deduction found(r, parameters);
  for (int i = 0; i < special.size() && !general.empty(); ++i) {
    const type_id pattern = general[i < general.size() ? i : general.size() - 1];
    const bool is_expansion = r.types[pattern].kind == type_kind::expansion;
    if (i >= general.size() && !is_expansion) break;
    if (r.types[special[i]].kind == type_kind::expansion && !is_expansion) return false;
    for (int k = 0; is_expansion && found.packs >> k; ++k)
      if (found.packs >> k & 1) found.values[k] = no_type;
    const bool has_patterns = is_pattern(r, pattern) || is_pattern(r, special[i]);
    if (has_patterns && !deduce(r, bare_pattern(r, pattern), bare_pattern(r, special[i]), found)) return false;
  }
  return true;
}

/// Positive if `first` is the more specialised, by the kinds of its references or by having no pack.
constexpr int break_ordering_tie(reader& r, const list<type_id>& first, const list<type_id>& second) {
  int score = 0;
  for (int i = 0; i < first.size() && i < second.size(); ++i) {
    if (!r.types.is_reference(first[i]) || !r.types.is_reference(second[i])) continue;
    const type& a = r.types[first[i]];
    const type& b = r.types[second[i]];
    const int better =
        a.kind != b.kind ? (a.kind == type_kind::lvalue_reference ? 1 : -1) : is_const(a.target) - is_const(b.target);
    if (better * score < 0) return 0;
    if (better) score = better;
  }
  const auto ends_in_pack = [&](const list<type_id>& patterns) {
    return !patterns.empty() && r.types[patterns.back()].kind == type_kind::expansion;
  };
  return score ? score : ends_in_pack(second) - ends_in_pack(first);
}

/// Positive if `first` wins, negative if `second` does. `count` is the number of operands, the object included.
constexpr int order_templates(reader& r, const routine& first, const routine& second, int count, bool are_opposed) {
  const callee& a = *first.source;
  const callee& b = *second.source;
  if (a.is_template && b.is_template) {
    list<type_id> left;
    list<type_id> right;
    const bool with_object = a.traits.has_object != b.traits.has_object || are_opposed;
    if (!with_object && a.traits.has_object) --count;
    ordering_patterns(r, a, count, with_object, left);
    ordering_patterns(r, b, count, with_object, right);
    if (are_opposed && right.size() == 2) std::swap(right[0], right[1]);
    const bool first_is = is_as_specialized(r, left, right, b.template_parameters);
    const bool second_is = is_as_specialized(r, right, left, a.template_parameters);
    if (!first_is || !second_is) return first_is - second_is;
    if (const int tie = break_ordering_tie(r, left, right)) return tie;
  }
  formulas constraints(r);
  const int left = constraints.of(first);
  const int right = constraints.of(second);
  return constraints.implies(left, right) - constraints.implies(right, left);
}

/// Or a local class: the host has only stand-ins for these.
constexpr bool holds_closure(reader& r, type_id id) {
  const type& facts = r.types[id];
  if (facts.kind == type_kind::record && !facts.entity) return true;
  if (const class_facts* known = facts.kind == type_kind::record ? r.known.class_of_type[plain(id)] : nullptr;
      known && known->is_local)
    return true;
  list<type_id> inner;
  if (facts.kind == type_kind::record && r.host.entities[facts.entity].pattern)
    r.host.template_arguments_of(entity_id(facts.entity), inner);
  if (facts.kind == type_kind::pack) flatten_arguments(r, id, inner);
  if (facts.kind != type_kind::record && facts.target) inner.push(facts.target);
  for (const type_id next : inner)
    if (holds_closure(r, next)) return true;
  return false;
}

/// Has the host compiler make the instance that was chosen. That checks the choice, and finds an explicit
/// specialisation. It is never done for a loser, whose body the host could find invalid.
constexpr void confirm(reader& r, routine& target, position where) {
  if (target.is_confirmed) return;
  const callee& function = *target.source;
  const run parameters = function.template_parameters;
  const token_array& tokens = r.tokens;
  const bool is_annotated =
      tokens[function.head.specifiers].word == "["_n && tokens[function.head.specifiers + 2].word == "="_n;
  const origin home = r.host.entities[function.entity].home;
  const bool may_be_specialized =
      function.entity && home != origin::sheen && r.texts.find(topic::specializations, 0, function.word).count;
  bool can_be_named = function.entity && (home == origin::user || is_annotated || may_be_specialized);
  for (int i = 0; i + 1 < parameters.count; ++i)
    can_be_named &= !r.known.template_parameters[parameters.first + i].is_pack;
  if (can_be_named && !holds_closure(r, target.template_arguments) && !holds_closure(r, function.owner)) {
    list<type_id> flat;
    flatten_arguments(r, target.template_arguments, flat);
    target.entity = r.host.substitute(function.entity, flat);
    const bool agrees =
        target.entity &&
        (is_annotated || have_same_parameters(r, r.host.traits_of_function(target.entity).signature, target.signature));
    if (!agrees)
      refuse(where, "Sheen and the compiler disagree about the arguments of " + entity_text(r, function.entity),
             "write the template arguments out, or simplify the overloads");
  }
  // Nothing outside a function can name its local types.
  if (!target.entity && may_be_specialized && home == origin::user && !holds_closure(r, target.template_arguments) &&
      !holds_closure(r, function.owner))
    refuse(where, "Sheen cannot tell whether a specialisation of " + entity_text(r, function.entity) + " applies here",
           "use an overload in its place");
  target.is_confirmed = true;
}

}  // namespace sheen::generator
