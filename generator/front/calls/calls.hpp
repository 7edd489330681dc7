// Calls of functions.
#pragma once

#include <sheen/generator/front/conversions/lists.hpp>
#include <sheen/generator/front/lookup/argument_lookup.hpp>

namespace sheen::generator {

/// The program's function for a routine, which is read later. The function being read now needs it.
constexpr function_id function_for(reader& r, routine& target, position where) {
  confirm(r, target, where);
  function_id& known = target.functions[r.body.fast_math];
  if (!known) {
    const callee& source = *target.source;
    const function_marks marks = target.entity ? r.host.marks_of(target.entity) : function_marks{};
    if (marks.checked && !r.tree.options.is_checked) throw needs_checked_mode{};
    const position text = source.head.name_at;
    const bool is_library = (source.entity && r.host.entities[source.entity].home != origin::user) ||
                            (text && r.texts.origin_at(text) == origin::standard);
    function made{};
    made.result = r.types[target.signature].target;
    made.has_object = source.traits.has_object;
    // The library's routines count on exact arithmetic, so for them the mode only selects instructions.
    made.fast_math = (r.body.fast_math || marks.fast_math) && !is_library;
    made.is_library = is_library;
    const bool is_fast = r.body.fast_math && marks.fast_instruction != math_function::none;
    made.instruction = is_fast ? marks.fast_instruction : marks.instruction;
    made.stands_for = marks.exact_instruction;
    made.checks = marks.checks;
    made.built_in = marks.built_in;
    made.cooperates = marks.built_in >= intrinsic::thread_coordinate;
    made.caller = r.body.function;
    made.called_at = where;
    known = r.tree.functions.add(made);
    r.known.functions.add({&target, progress::unread, r.body.fast_math || marks.fast_math, 0, 0, {}, 0, false, {}});
    r.known.functions[known].recursion_depth = marks.recursion_depth;
  }
  if (!r.body.unevaluated) r.body.needs = r.known.needs.add({known, where, r.body.needs});
  return known;
}

constexpr type_id result_of(reader& r, routine& target, position where) {
  if (is_pattern(r, r.types[target.signature].target)) {
    const without_calls quiet(r, true);
    const function_id function = function_for(r, target, where);
    read_body(r, function);
    if (is_pattern(r, r.types[target.signature].target))
      refuse(where, "Sheen cannot deduce the result of a function that leads back to itself", "write its type out");
  }
  return r.types[target.signature].target;
}

/// For `in_order`, where C++ demands that order.
inline constexpr int right_to_left = -1;

/// Where C++ leaves the order of arguments open, the device follows the host compiler.
#if defined(__x86_64__) && !defined(__clang__)
inline constexpr bool host_starts_from_the_right = true;
#else
inline constexpr bool host_starts_from_the_right = false;
#endif

constexpr expression_id make_call(reader& r, op kind, type_id result, const operands& arguments, int in_order,
                                  position where) {
  require_usable(r, result, where);
  const expression_id made =
      make_unevaluated(r, r.types.is_reference(result) || is_record(r, result) ? result : plain(result), where);
  expression& node = r.nodes[made];
  node.kind = kind;
  node.in_order = in_order == right_to_left                                   ? 0
                  : host_starts_from_the_right && in_order < arguments.size() ? in_order
                                                                              : arguments.size();
  set_operands(r, made, arguments);
  for (const expression_id argument : arguments) {
    const expression& passed = r.nodes[argument];
    node.has_effects |= (passed.category != value_category::value && !is_const(passed.type)) ||
                        r.types[passed.type].holds_pointers || r.types[passed.type].has_mutable;
  }
  return made;
}

/// A reference parameter's argument has the parameter's own `const`, which says whether the call can change it.
constexpr expression_id pass(reader& r, type_id parameter, expression_id argument, position where) {
  require_usable(r, parameter, where);
  const expression_id passed = initialize(r, parameter, argument, initialization::copy);
  return is_place(r, passed) ? recast(r, passed, r.types[parameter].target, r.nodes[passed].category) : passed;
}

constexpr expression_id read_default_argument(reader& r, routine& target, int index, position where) {
  callee* function = target.source;
  if (!function->head.name_at)
    attach_text(r, *function, require_position(r, function->entity, "the default arguments of", where));
  for (; function; function = target.source->entity
                                  ? earlier_declaration(r, *target.source, function->head.name_at, topic::with_defaults)
                                  : nullptr) {
    const inside_function trip(r, *function, target.template_arguments);
    const nesting level(r);
    parameter_list parameters;
    read_parameters_of(r, *function, parameters);
    for (const parameter_text& text : parameters.written) {
      if (text.first != index || !text.fallback) continue;
      move_to(r, text.fallback);
      return pass(r, argument_at(r, target.signature, index), read_initializer_clause(r), where);
    }
  }
  refuse(where, "Sheen cannot see the default for argument " + decimal(index + 1) + " of this call",
         "pass the argument");
}

/// Whether a call has to be evaluated now: the function is `consteval`, or recursive and given constants.
constexpr bool is_immediate(reader& r, const callee& function, const operands& arguments) {
  const position name_at = function.entity && r.host.entities[function.entity].home == origin::user
                               ? position_of_entity(r, function.entity)
                               : position{};
  if (!name_at || function.is_lambda) return false;
  const token_array& tokens = r.tokens;
  const outline_entry& entry = entry_at(r, name_at);
  if (mentions(tokens, entry.first, name_at, "consteval"_n)) return true;
  for (const expression_id argument : arguments)
    if (r.nodes[argument].kind != op::constant) return false;
  return entry.body && mentions(tokens, entry.first, name_at, "constexpr"_n) &&
         mentions(tokens, entry.body, entry_at(r, position(entry.body)).last, function.word);
}

constexpr expression_id host_call(reader& r, routine& target, const operands& arguments, position where);
constexpr expression_id call_defaulted(reader& r, routine& target, expression_id object, const operands& arguments,
                                       position where);

/// `in_order` counts the object. A static member's object is evaluated and dropped.
constexpr expression_id call_routine(reader& r, routine& target, expression_id object, const operands& arguments,
                                     int in_order, position where) {
  const callee& source = *target.source;
  const function_traits& traits = source.traits;
  if (traits.is_deleted) ill_formed(where, "this function is deleted");
  if (r.body.unevaluated) require_accessible(r, source.entity, where);
  if (traits.is_defaulted) return call_defaulted(r, target, object, arguments, where);
  // No body on a device can read the rest of a variable list.
  for (int i = argument_count(r, target.signature); traits.is_variadic && i < arguments.size(); ++i)
    if (r.nodes[arguments[i]].has_effects && !r.body.unevaluated)
      refuse(where, entity_text(r, source.entity) + " takes C-style variable arguments, which a device cannot pass",
             "use a variadic template");
  operands passed;
  if (traits.has_object) {
    if (!object) ill_formed(where, "this member function needs an object");
    const type_id owner = with_const(source.owner, traits.is_const);
    require_usable(r, owner, where);
    const expression_id place = to_base(r, materialize(r, object), owner);
    if (!traits.is_const) mark_modified(r, place);
    passed.push(recast(r, place, owner, r.nodes[place].category));
  }
  const int skipped = traits.has_explicit_object && object;
  if (skipped) passed.push(pass(r, argument_at(r, target.signature, 0), object, where));
  for (int i = skipped, count = argument_count(r, target.signature); i < count; ++i)
    passed.push(i - skipped < arguments.size()
                    ? pass(r, argument_at(r, target.signature, i), arguments[i - skipped], where)
                    : read_default_argument(r, target, i, where));
  if (source.is_c_function) return call_library(r, r.host.entities[source.entity].label, passed, where);
  const bool drops_object = object && !traits.has_object && !skipped;
  const expression_id dropped = drops_object && r.nodes[object].has_effects ? object : expression_id{};
  if (r.host.entities[source.entity].home == origin::standard && !r.body.unevaluated) {
    if (source.word == "is_constant_evaluated"_n || source.word == "__is_constant_evaluated"_n)
      return make_is_constant_evaluated(r, where);
    if (const expression_id value =
            traits.has_object && r.nodes[object].has_effects ? expression_id{} : host_call(r, target, passed, where))
      return make_sequence(r, dropped, value);
  }
  const int needs = r.body.needs;
  const type_id result = result_of(r, target, where);
  const expression_id made = make_call(r, op::call, result, passed, in_order - (drops_object && in_order > 0), where);
  r.nodes[made].index = function_for(r, target, where);
  if (const expression_id value = is_immediate(r, source, passed) && source.word != constructor_name &&
                                          !r.body.unevaluated && !is_place(r, made)
                                      ? evaluate_constant(r, made, false)
                                      : expression_id{}) {
    r.body.needs = needs;
    return make_sequence(r, dropped, value);
  }
  if (r.nodes[made].has_effects && passed.size() > 1 && in_order != right_to_left)
    r.known.unsequenced.push({r.body.function, made});
  return make_sequence(r, dropped, made);
}

constexpr meaning library_name(reader& r, std::string_view label, position where) {
  search s{name_of(label), sketch_of(label[0], label.size()), {}, true};
  search_own_members(r, s, library_namespace);
  s.where = where;
  return finish(r, s);
}

constexpr expression_id call_library(reader& r, std::string_view function, const operands& arguments, position where,
                                     type_id template_arguments) {
  contest among(r, where);
  among.enter(library_name(r, function, where), arguments, {{}, false, template_arguments});
  return call_routine(r, *among.winner(function).target, {}, arguments, 0, where);
}

constexpr expression_id function_place(reader& r, routine& target, position where) {
  if (target.source->traits.has_object)
    refuse(where, "Sheen cannot tell which function this names", "wrap the call in a lambda");
  if (target.source->is_c_function) {
    const expression_id set = make(r, overload_set, no_type, where);
    r.nodes[set].index = r.known.meanings.add(library_name(r, r.host.entities[target.entity].label, where));
    return initialize(r, reference_to(r, target.signature, true), set, initialization::copy);
  }
  result_of(r, target, where);
  const expression_id address = make(r, op::function_address, r.types.pointer_to(target.signature), where);
  r.nodes[address].index = function_for(r, target, where);
  return make_place(r, op::dereference, target.signature, where, address);
}

/// The function of a set that suits a type, or the only one. None if there is no such function.
constexpr expression_id function_named(reader& r, expression_id overloads, type_id wanted) {
  const meaning& named = r.known.meanings[r.nodes[overloads].index];
  wanted = r.types.referred(wanted);
  if (r.types[wanted].kind == type_kind::pointer) wanted = r.types[wanted].target;
  if (r.types[wanted].kind != type_kind::function) wanted = no_type;
  // Template arguments can single one out.
  if (!wanted && named.overloads.count != 1 && !named.template_arguments) return {};
  routine* best = nullptr;
  for (int i = 0; i < named.overloads.count; ++i) {
    callee& function = *r.known.overloads[named.overloads.first + i].function;
    complete_callee(r, function, named.where);
    routine* target =
        function.is_template || named.template_arguments ? nullptr : &routine_of(r, function, named.where);
    deduction found(r, function.template_parameters);
    list<type_id> parameters;
    if (wanted) flatten_arguments(r, wanted, parameters);
    if (function.is_template && give_arguments(r, function, named.template_arguments, found) &&
        (!wanted || deduce_list(r, function.traits.signature, parameters, found)))
      target = instantiate(r, function, found);
    if (!target || (wanted && !have_same_parameters(r, target->signature, wanted))) continue;
    if (best && !wanted) return {};
    if (best && function.is_c_function) continue;
    if (best && best->source->is_template == function.is_template && !best->source->is_c_function)
      refuse(named.where, "Sheen cannot tell which function this names", "wrap the call in a lambda");
    if (!best || !function.is_template) best = target;
  }
  return best ? function_place(r, *best, named.where) : expression_id{};
}

/// A friend in a class whose text was not found could be a better match than any but a perfect one.
constexpr void require_friends_seen(reader& r, type_id unseen, const contest& among, position where) {
  if (unseen && !among.has_perfect_match())
    require_position(r, entity_id(r.types[unseen].entity), "the definition of", where);
}

/// `std::move` and `std::forward` are casts.
constexpr expression_id call_cast(reader& r, const meaning& named, const operands& arguments) {
  if (arguments.size() != 1 || (named.word != "move"_n && named.word != "forward"_n) || named.searches_arguments ||
      !r.nodes[arguments[0]].type)
    return {};
  if (r.host.entities[r.known.overloads[named.overloads.first].function->entity].parent != library_namespace) return {};
  const type_id type =
      named.template_arguments ? argument_at(r, named.template_arguments, 0) : r.nodes[arguments[0]].type;
  if (plain(r.types.referred(type)) != plain(r.nodes[arguments[0]].type)) return {};
  const bool is_lvalue = named.word == "forward"_n && r.types[type].kind == type_kind::lvalue_reference;
  return recast(r, materialize(r, arguments[0]), r.types.referred(type),
                is_lvalue ? value_category::lvalue : value_category::xvalue);
}

constexpr std::string argument_types_text(reader& r, const operands& arguments) {
  std::string text;
  for (const expression_id next : arguments)
    text += (text.empty() ? "" : ", ") + (r.nodes[next].type ? type_text(r, r.nodes[next].type) : "{...}");
  return "(" + text + ")";
}

constexpr bool has_mirror(const reader& r, const list<overload>& functions) {
  for (const overload& next : functions)
    if (r.host.entities[next.function->entity].parent == library_namespace) return true;
  return false;
}

/// The device library's functions are for numbers of up to 64 bits.
constexpr bool has_wide_operand(const reader& r, const operands& arguments) {
  for (const expression_id next : arguments) {
    const type& facts = r.types[r.nodes[next].type];
    if (facts.kind <= type_kind::wide_integer && facts.size > 8) return true;
  }
  return false;
}

/// Where the device library has no form for some arguments, the standard library's own text is read.
constexpr void enter_unmirrored(reader& r, contest& among, const search& mirrored, const operands& arguments,
                                const call_shape& shape) {
  if (r.texts.token_at(mirrored.where).kind != token_kind::identifier) return;
  search s{mirrored.word, sketch_at(r, mirrored.where), mirrored.where, true};
  s.skips_mirrors = true;
  search_members(r, s, standard_namespace);
  for (const overload& next : mirrored.functions)
    if (r.host.entities[next.function->entity].parent != library_namespace)
      add_function(s, next.function, next.is_unsure);
  among.enter(s.functions.begin(), s.functions.size(), arguments, shape);
}

/// The same for one of the library's function objects of `std::ranges`. None if it is not one.
constexpr expression_id unmirrored_object(reader& r, type_id mirror, position where) {
  constexpr std::string_view prefix = "ranges_";
  const entity& facts = r.host.entities[r.types[mirror].entity];
  if (facts.home != origin::sheen || !facts.label.starts_with(prefix)) return {};
  const std::string_view label = facts.label.substr(prefix.size());
  list<entity_id> found;
  r.host.find(unmirrored_namespace, "ranges"_n, sketch_of('r', 6), found);
  // A negative sketch passes over the mirrors there too.
  r.host.find(found.pop(), name_of(label), -sketch_of(label[0], label.size()), found);
  return found.empty() ? expression_id{} : named_constant(r, found[0], where);
}

constexpr expression_id call_value(reader& r, expression_id target, const operands& arguments, position where);

/// For a call that no function takes.
constexpr void require_device_form(reader& r, const callee& function, const operands& arguments, position where) {
  if (r.body.unevaluated || r.host.entities[function.entity].home != origin::sheen) return;
  refuse(
      where,
      "a device has no " + entity_text(r, function.entity) + " for the arguments " + argument_types_text(r, arguments),
      "see the docs for the forms that it has");
}

/// Enters all that a name and the arguments bring. Gives the function instead if no contest is needed.
constexpr routine* enter_functions(reader& r, contest& among, const meaning& named, const operands& arguments,
                                   const call_shape& shape) {
  search s{named.word, 0, named.where};
  if (named.kind == meaning_kind::functions) add_meaning(r, s, named);
  type_id unseen{};
  if (named.searches_arguments) {
    s.sketch = r.texts.token_at(named.where).word == "operator"_n ? 0 : sketch_at(r, named.where);
    unseen = search_arguments(r, s, arguments);
  }
  if (s.functions.empty() && !unseen)
    r.body.unevaluated ? ill_formed(named.where, "no function has this name") : refuse_unknown_name(r, named.where);

  // The host compiler accepted the call, so a lone function takes these arguments.
  if (s.functions.size() == 1 && !s.functions[0].function->is_template && !unseen && !r.body.unevaluated &&
      !r.names->in_template) {
    routine& only = routine_of(r, *s.functions[0].function, named.where);
    if (arguments.size() <= argument_count(r, only.signature)) return &only;
  }
  const bool is_mirrored = has_mirror(r, s.functions);
  if (!is_mirrored || !has_wide_operand(r, arguments))
    among.enter(s.functions.begin(), s.functions.size(), arguments, shape);
  if (is_mirrored && among.empty()) enter_unmirrored(r, among, s, arguments, shape);
  require_friends_seen(r, unseen, among, named.where);
  if (among.empty()) require_device_form(r, *s.functions[0].function, arguments, named.where);
  return nullptr;
}

constexpr expression_id call_method(reader& r, const meaning& named, expression_id object, const operands& arguments) {
  contest among(r, named.where);
  among.enter(named, arguments, {object, true, named.template_arguments});
  if (among.empty()) require_device_form(r, *r.known.overloads[named.overloads.first].function, arguments, named.where);
  return call_routine(r, *among.winner("function").target, object, arguments, object ? 1 : 0, named.where);
}

/// `object` is the one before the dot, or else `this` if there is one.
constexpr expression_id call_named(reader& r, const meaning& named, expression_id object, const operands& arguments) {
  if (const expression_id cast = named.overloads.count ? call_cast(r, named, arguments) : expression_id{}) return cast;
  if (named.word == "__invoke"_n && !arguments.empty() && r.texts.origin_at(named.where) == origin::standard) {
    // The host would be asked for the result, and cannot tell for a lambda.
    operands rest;
    for (int i = 1; i < arguments.size(); ++i) rest.push(arguments[i]);
    return call_value(r, arguments[0], rest, named.where);
  }
  if (named.overloads.count && is_member(*r.known.overloads[named.overloads.first].function))
    return call_method(r, named, object, arguments);
  contest among(r, named.where);
  const call_shape shape{{}, false, named.template_arguments};
  routine* only = nullptr;
  const std::uint64_t context = (std::uint64_t(named.overloads.first) << 34) |
                                (std::uint64_t(declaration_around(r, named.where)) << 2) |
                                (2 * named.searches_arguments) | (r.names && r.names->in_template);
  among.enter_found(named.word, context, arguments, shape, [&] {
    only = enter_functions(r, among, named, arguments, shape);
    return !only && !among.empty();
  });
  return call_routine(r, only ? *only : *among.winner("function").target, {}, arguments, 0, named.where);
}

constexpr expression_id call_value(reader& r, expression_id target, const operands& arguments, position where) {
  const expression& node = r.nodes[target];
  if (node.kind == overload_set) return call_named(r, r.known.meanings[node.index], node.a, arguments);
  if (is_record(r, node.type)) {
    contest among(r, where);
    among.enter(lookup_member(r, node.type, "()"_n, 0, where), arguments, {target, true});
    if (const expression_id own = among.empty() ? unmirrored_object(r, node.type, where) : expression_id{})
      return call_value(r, own, arguments, where);
    return call_routine(r, *among.winner("call operator").target, target, arguments, 1, where);
  }
  if (node.kind == bound_member) return call_bound_member(r, target, arguments, where);
  const expression_id pointer = value_of(r, target);
  // The libraries call their arguments as `std::invoke` does.
  if (r.types[r.nodes[pointer].type].kind == type_kind::member_pointer && r.texts.origin_at(where) != origin::user)
    return call_member_pointer(r, pointer, arguments, where);
  const type_id signature = r.types[r.nodes[pointer].type].target;
  if (r.types[signature].kind != type_kind::function || argument_count(r, signature) != arguments.size())
    ill_formed(where, "this cannot be called so");
  operands passed;
  for (int i = 0; i < arguments.size(); ++i) passed.push(pass(r, argument_at(r, signature, i), arguments[i], where));
  const bool is_known = r.nodes[pointer].kind == op::function_address;
  const expression_id made =
      make_call(r, is_known ? op::call : op::call_pointer, r.types[signature].target, passed, 0, where);
  r.nodes[made].index = r.nodes[pointer].index;
  if (!is_known) r.nodes[made].a = pointer;
  r.nodes[made].has_effects |= r.nodes[pointer].has_effects;
  return made;
}

constexpr type_id invocation_result(reader& r, const list<type_id>& arguments, position where) {
  const without_calls quiet(r, true);
  operands values;
  for (int i = 1; i < arguments.size(); ++i)
    values.push(make_unevaluated(r, reference_to(r, arguments[i], false), where));
  try {
    return type_and_category(
        r, call_value(r, make_unevaluated(r, reference_to(r, arguments[0], false), where), values, where));
  } catch (const refusal& failure) {
    if (!failure.ill_formed) throw;
    return no_type;
  }
}

}  // namespace sheen::generator
