// Initialising objects and binding references.
#pragma once

#include <sheen/generator/front/conversions/scalars.hpp>
#include <sheen/generator/front/conversions/user_conversions.hpp>

namespace sheen::generator {

constexpr bool copies_plainly(reader& r, type_id type, bool assigning);

/// Whether copying or assigning runs none of the class's own code. A template could be the better match.
constexpr bool has_plain_functions(reader& r, type_id record, name word) {
  if (!is_read_in_full(r, record)) return true;
  list<overload> functions;
  own_functions(r, record, word, functions);
  for (const overload& next : functions) {
    if (next.function->is_template) return false;
    if (facts_of(r, record).traits.is_trivially_copyable) continue;
    complete_callee(r, *next.function, here(r));
    if (copies_class(r, *next.function, record) && !next.function->traits.is_defaulted &&
        !next.function->traits.is_deleted)
      return false;
  }
  return true;
}

constexpr bool copies_plainly(reader& r, type_id type, bool assigning) {
  if (r.types[type].kind == type_kind::array) return copies_plainly(r, r.types[type].target, assigning);
  if (!is_record(r, type)) return !(assigning && r.types.is_reference(type));
  class_facts& facts = facts_of(r, type);
  if (!facts.has_copy_facts) {
    const bool is_simple = facts.traits.is_aggregate && facts.traits.is_trivially_copyable;
    facts.copies_plainly = is_simple || has_plain_functions(r, type, constructor_name);
    facts.assigns_plainly = has_plain_functions(r, type, "="_n);
    for (int i = 0; i < facts.parts.count; ++i) {
      const type_id inner = r.known.parts[facts.parts.first + i].type;
      facts.copies_plainly &= is_simple || copies_plainly(r, inner, false);
      facts.assigns_plainly &= copies_plainly(r, inner, true);
    }
    if (!facts.traits.is_trivially_destructible && !facts.is_foreign) {
      require_usable_class(r, type, here(r));
      if (r.types[type].has_destructor) facts.copies_plainly = facts.assigns_plainly = false;
    }
    facts.has_copy_facts = true;
  }
  return assigning ? facts.assigns_plainly : facts.copies_plainly;
}

constexpr expression_id default_value(reader& r, type_id type, bool is_zeroed, position where);
constexpr expression_id default_members(reader& r, type_id record, bool is_zeroed, type_id given_base,
                                        expression_id base_value, position where);
constexpr expression_id initialize_aggregate(reader& r, type_id type, const operands& values, position where);

/// The value of a field, from what initialises the member.
constexpr expression_id stored_form(reader& r, type_id declared, expression_id initial) {
  return r.types.is_reference(declared)
             ? make_address(r, op::address, initial, r.types[declared].target, r.nodes[initial].where)
             : initial;
}

constexpr expression_id make_aggregate(reader& r, type_id type, const operands& values, position where,
                                       expression_id filler = {}) {
  const expression_id made = make(r, op::aggregate, plain(type), where, filler);
  set_operands(r, made, values);
  return made;
}

/// Holds an operand in a reference, so that it is evaluated once. Gives the declaration, and makes `place` the name.
constexpr expression_id hold(reader& r, expression_id& place) {
  const expression& node = r.nodes[place];
  if (node.kind == op::variable || node.kind == op::static_data) return {};
  const value_category category = node.category == value_category::value ? value_category::xvalue : node.category;
  if (is_place(r, place) && !is_const(node.type)) mark_modified(r, place);
  const expression_id declaration =
      make_temporary(r, is_place(r, place) ? reference_to(r, node.type, true) : node.type, place);
  place = recast(r, again(r, declaration), node.type, category);
  return declaration;
}

constexpr int part_count(reader& r, type_id type) {
  return is_record(r, type) ? facts_of(r, type).parts.count : r.types[type].length;
}

constexpr expression_id part_at(reader& r, expression_id whole, int index, position where) {
  return is_record(r, r.nodes[whole].type) ? make_member(r, whole, index, where)
                                           : make_element(r, whole, make_constant(r, int_type, index, where), where);
}

constexpr expression_id copy_members(reader& r, type_id type, expression_id from, position where) {
  const expression_id declaration = hold(r, from);
  operands values;
  for (int i = 0, count = part_count(r, type); i < count; ++i) {
    const type_id declared = is_record(r, type) ? part_of(r, type, i).type : r.types[type].target;
    const expression_id source = part_at(r, from, i, where);
    values.push(r.types.is_reference(declared) ? stored_form(r, declared, source)
                                               : initialize(r, declared, source, initialization::direct));
  }
  return make_sequence(r, declaration, make_aggregate(r, type, values, where));
}

constexpr expression_id construct_with(reader& r, type_id type, routine& constructor, const operands& arguments,
                                       int in_order, position where, bool is_zeroed = false) {
  const callee& function = *constructor.source;
  require_usable(r, type, where);
  if (function.traits.is_deleted) ill_formed(where, "this constructor is deleted");
  if (r.body.unevaluated) require_accessible(r, function.entity, where);
  if (function.owner != plain(type))
    return default_members(r, type, false, function.owner,
                           construct_with(r, function.owner, constructor, arguments, in_order, where), where);
  if (function.traits.is_defaulted && arguments.empty()) return default_members(r, type, is_zeroed, no_type, {}, where);
  if (function.traits.is_defaulted) {
    const expression_id source =
        initialize(r, argument_at(r, constructor.signature, 0), arguments[0], initialization::copy);
    const class_traits& traits = facts_of(r, type).traits;
    return traits.is_trivially_copyable || traits.is_union ? make_load(r, source)
                                                           : copy_members(r, type, source, where);
  }
  const expression_id made = call_routine(r, constructor, {}, arguments, in_order, where);
  expression& node = r.nodes[made];
  node.kind = op::construct;
  node.type = plain(type);
  node.a = make(r, is_zeroed ? op::zero : op::undefined, node.type, where);
  return made;
}

/// `type(arguments)`, for any number of arguments.
constexpr expression_id construct(reader& r, type_id type, const operands& arguments, position where,
                                  initialization style = initialization::direct) {
  if (arguments.empty()) return default_value(r, type, true, where);
  if (!is_record(r, type)) {
    if (r.types[type].kind == type_kind::array) return initialize_aggregate(r, type, arguments, where);
    if (arguments.size() > 1) ill_formed(where, "a scalar takes one initialiser");
    return initialize(r, type, arguments[0], initialization::direct);
  }
  require_usable(r, type, where);
  const expression& first = r.nodes[arguments[0]];
  if (arguments.size() == 1 && plain(first.type) == plain(type) && first.category == value_category::value)
    return arguments[0];
  if (arguments.size() == 1 && !(r.body.unevaluated && r.types[type].entity) && find_base(r, first.type, type) >= 0 &&
      copies_plainly(r, type, false) && (plain(first.type) == plain(type) || facts_of(r, type).traits.is_aggregate))
    return make_load(r, to_base(r, arguments[0], type));
  contest among(r, where);
  enter_constructors(r, among, type, arguments, {.allows_explicit = style == initialization::direct});
  if (among.empty() && arguments.size() == 1 && is_record(r, first.type)) {
    const conversion found = find_user_conversion(r, arguments[0], plain(type), initialization::direct);
    if (found.user && found.user->source->word == conversion_name)
      return initialize(r, type, call_routine(r, *found.user, arguments[0], {}, 1, where), initialization::direct);
  }
  if (among.empty() && facts_of(r, type).traits.is_aggregate) return initialize_aggregate(r, type, arguments, where);
  return construct_with(r, type, *among.winner("constructor").target, arguments, 0, where);
}

/// Value-initialises if `is_zeroed`. `inside_zeroed` is for the parts of an object that has been set to zero.
constexpr expression_id default_part(reader& r, type_id type, bool is_zeroed, bool inside_zeroed, position where) {
  require_usable(r, type, where);
  const auto& facts = r.types[type];
  if (facts.kind == type_kind::volatile_scalar) return default_part(r, facts.target, is_zeroed, inside_zeroed, where);
  if (r.types.is_reference(type)) ill_formed(where, "a reference needs an initialiser");
  if (facts.kind <= type_kind::floating && is_zeroed) return make_constant(r, plain(type), 0, where);
  if (facts.kind == type_kind::array) {
    const expression_id filler = default_part(r, facts.target, is_zeroed, inside_zeroed, where);
    const expression& node = r.nodes[filler];
    if (node.kind != op::undefined && node.kind != op::zero && node.kind != op::constant)
      return make_aggregate(r, type, {}, where, filler);
  } else if (facts.kind == type_kind::record && !facts_of(r, type).traits.is_trivially_constructible &&
             !facts_of(r, type).is_foreign) {
    contest among(r, where);
    enter_constructors(r, among, type, {}, {});
    routine& constructor = *among.winner("default constructor").target;
    return construct_with(r, type, constructor, {}, 0, where,
                          constructor.source->traits.is_defaulted ? is_zeroed : inside_zeroed);
  }
  return make(r, is_zeroed ? op::zero : op::undefined, plain(type), where);
}

constexpr expression_id default_value(reader& r, type_id type, bool is_zeroed, position where) {
  return plain(type) == void_type ? make_void(r, where) : default_part(r, type, is_zeroed, false, where);
}

constexpr expression_id closure_as_pointer(reader& r, expression_id closure, type_id pointer);

constexpr expression_id apply_user_conversion(reader& r, const conversion& found, expression_id from, type_id to) {
  const expression& node = r.nodes[from];
  if (found.worst == rank::none)
    ill_formed(node.where,
               "Sheen finds no conversion from " + quoted(type_text(r, node.type)) + " to " + quoted(type_text(r, to)));
  require_usable(r, to, node.where);
  if (!found.user && r.types[to].kind == type_kind::pointer) return closure_as_pointer(r, from, to);
  if (!found.user)
    refuse(node.where, "Sheen cannot make a " + quoted(type_text(r, to)) + " from this on a device",
           "construct it explicitly, or make the parameter a template");
  if (found.user->source->word == constructor_name)
    return construct_with(r, to, *found.user, operands_of(from), 0, node.where);
  return call_routine(r, *found.user, from, {}, 1, node.where);
}

/// A reference prefers a conversion function that it can bind to directly.
constexpr bool converts_to_lvalue(reader& r, expression_id from, type_id reference) {
  list<overload> functions;
  find_conversion_functions(r, r.nodes[from].type, functions);
  for (const overload& next : functions) {
    const type& result = r.types[r.types[next.function->traits.signature].target];
    if (result.kind != type_kind::lvalue_reference || r.types[reference].kind != result.kind ||
        next.function->is_template)
      continue;
    if (find_base(r, result.target, r.types[reference].target) >= 0 &&
        (next.function->traits.is_const || !is_const(r.nodes[from].type)))
      return true;
  }
  return false;
}

constexpr expression_id bind_reference(reader& r, type_id type, expression_id from, initialization style) {
  const type_id target = r.types[type].target;
  const bool takes_temporaries = is_const(target) || r.types[type].kind == type_kind::rvalue_reference;
  if (find_base(r, r.nodes[from].type, target) < 0 && is_record(r, r.nodes[from].type)) {
    const type_id wanted = takes_temporaries && !converts_to_lvalue(r, from, type) ? plain(target) : type;
    from = apply_user_conversion(r, find_user_conversion(r, from, wanted, style), from, wanted);
  }
  if (r.known.has_bit_fields && is_place(r, from) && bit_width_of(r, from)) from = make_load(r, from);
  if (is_place(r, from) && !is_record(r, target) && adds_const(r, r.nodes[from].type, target))
    from = recast(r, from, target, r.nodes[from].category);
  if (find_base(r, r.nodes[from].type, target) < 0) from = initialize(r, plain(target), from, initialization::copy);
  if (r.body.unevaluated && !is_const(target) &&
      (is_const(r.nodes[from].type) || (!takes_temporaries && r.nodes[from].category != value_category::lvalue)))
    ill_formed(r.nodes[from].where, "this reference cannot bind here");
  const expression_id place =
      to_base(r, materialize(r, r.nodes[from].type == half_type ? rounded(r, from) : from), target);
  if (!is_const(target)) mark_modified(r, place);
  return place;
}

constexpr expression_id initialize_array(reader& r, type_id type, expression_id from) {
  const expression& node = r.nodes[from];
  const type_id element = r.types[type].target;
  if (r.types[node.type].kind != type_kind::array) ill_formed(node.where, "an array needs a braced initialiser");
  if (plain(node.type) == plain(type))
    return copies_plainly(r, type, false) ? (is_place(r, from) ? make_load(r, from) : from)
                                          : copy_members(r, type, from, node.where);
  // A string literal, which may be shorter.
  operands letters;
  for (int i = 0; i < r.types[node.type].length; ++i)
    letters.push(convert_scalar(r, make_load(r, part_at(r, from, i, node.where)), element));
  return initialize_aggregate(r, type, letters, node.where);
}

/// Gives a value of the type, or the place that a reference binds to.
constexpr expression_id initialize(reader& r, type_id type, expression_id from, initialization style) {
  const expression& node = r.nodes[from];
  const type_kind kind = r.types[type].kind;
  if (kind <= type_kind::floating && node.type && r.types[node.type].kind <= type_kind::floating && !r.body.unevaluated)
    return convert_scalar(r, node.category == value_category::value ? from : make_load(r, from), plain(type));
  if (node.kind == braced_list) return initialize_from_list(r, type, from, style);
  if (node.kind == overload_set) {
    const expression_id function = function_named(r, from, type);
    if (!function) ill_formed(node.where, "Sheen cannot tell which function this names");
    return initialize(r, type, function, style);
  }
  if (r.types.is_reference(type)) return bind_reference(r, type, from, style);
  if (kind == type_kind::array) return initialize_array(r, type, from);
  if (kind == type_kind::volatile_scalar) return initialize(r, r.types.stable(type), from, style);
  type = plain(type);
  if (kind == type_kind::record && (style == initialization::direct || find_base(r, node.type, type) >= 0))
    return construct(r, type, operands_of(from), node.where, style);
  if (kind == type_kind::record || is_record(r, node.type))
    return initialize(r, type, apply_user_conversion(r, find_user_conversion(r, from, type, style), from, type),
                      initialization::direct);
  if (r.body.unevaluated && style == initialization::copy && find_conversion(r, from, type, false).worst == rank::none)
    ill_formed(node.where, "this does not convert implicitly");
  return convert_scalar(r, value_of(r, from), type);
}

constexpr expression_id make_condition(reader& r, expression_id from) {
  const type& facts = r.types[r.nodes[from].type];
  if (facts.kind == type_kind::enumeration && !facts.length)
    ill_formed(r.nodes[from].where, "a scoped enumeration is not a condition");
  return r.nodes[from].type == bool_type && !is_place(r, from) ? from
                                                               : initialize(r, bool_type, from, initialization::direct);
}

}  // namespace sheen::generator
