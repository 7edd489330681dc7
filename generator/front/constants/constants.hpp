// Variables outside functions, enumerators, and constants as template arguments.
#pragma once

#include <sheen/generator/front/constants/initialization_order.hpp>

namespace sheen::generator {

constexpr expression_id located(reader& r, expression_id value, position where) {
  const expression_id made = r.tree.expressions.add(r.nodes[value]);
  r.nodes[made].where = where;
  return made;
}

/// The object that the host has just written to `program::data`, from word `first` on.
constexpr expression_id host_object(reader& r, type_id type, int first, position where) {
  const expression_id made = make_static(r, type, first, where);
  if (r.types[type].kind > type_kind::floating) return made;
  r.nodes[made].bits = read_data(r, 4 * first, r.types[type]);
  r.nodes[made].in_order = 1;
  return made;
}

/// A place that holds the result of `evaluate_constant`.
constexpr expression_id constant_place(reader& r, expression_id constant) {
  const expression& node = r.nodes[constant];
  return node.kind == op::constant ? make_static_scalar(r, node.type, node.bits, node.where) : node.a;
}

/// A `const` variable that is not `constexpr` is hidden from reflection, so its initialiser is read.
constexpr expression_id read_constant_initializer(reader& r, entity_id what, type_id type, position where) {
  const position name_at = require_position(r, what, "the value of", where);
  const excursion trip(r, position(name_at + 1), scope_of(r, r.host.entities[what].parent));
  const nesting level(r);
  if (r.host.entities[what].pattern) bind_instance(r, what, name_at);
  if (r.word == "<"_n) move_to(r, after_header(r, r.at));
  skip_rest_of_declarator(r);
  if (r.word == ";"_n && mentions(r.tokens, entry_at(r, name_at).first, r.at, "extern"_n))
    refuse(where, "the value of " + entity_text(r, what) + " is in another file",
           "make it an inline constexpr variable in a header");
  if (r.word != ";"_n && r.word != ","_n) return read_initializer(r, type);
  if (!is_record(r, type) || r.host.entities[r.host.entities[what].parent].kind == entity_kind::type)
    refuse(where, "Sheen cannot see the value of " + entity_text(r, what), "make it constexpr");
  return default_value(r, type, true, where);
}

/// In bytes. The rest of `program::data` is left for what the front end itself evaluates.
inline constexpr int constant_data_limit = 3 << 20;

constexpr expression_id evaluate_entity(reader& r, entity_id what, type_id type, position where) {
  const auto& facts = r.types[type];
  if (facts.kind == type_kind::function ||
      (facts.kind == type_kind::pointer && r.types[facts.target].kind == type_kind::function)) {
    const entity_id function = r.host.function_in(what);
    return function ? value_of(r, function_place(r, routine_of_entity(r, function, where), where)) : expression_id{};
  }
  const int first = r.tree.data.size();
  if (!r.body.unevaluated && (4LL * first) + facts.size > constant_data_limit) {
    refuse(where, "with " + entity_text(r, what) + ", this kernel has more than 3 MiB of constants",
           "put it in a sheen::array, and bind that to a std::span parameter of the stage");
  }
  if (facts.holds_pointers || !unless_measured(r, what, where, [&] { return r.host.evaluate(what, {}, r.tree.data); }))
    return {};
  expression_id made = host_object(r, type, first, where);
  if (r.host.entities[what].kind == entity_kind::enumerator) made = make_load(r, made);

  return r.known.constants[what] = made;
}

/// The place of a global that the host compiler did not evaluate.
constexpr expression_id global_from_text(reader& r, entity_id what, type_id type, position where) {
  const global_being_read global(r, what, where);
  if (const expression_id known = r.known.global_values[what]) return located(r, known, where);
  const int needs = r.body.needs;
  const expression_id initial = read_constant_initializer(r, what, r.host.type_of(what), where);
  expression_id constant = is_place(r, initial) ? expression_id{} : try_evaluate(r, initial, global.how());
  if (!constant && global.settle(initial)) constant = initial;
  global.require_order(initial, constant ? needs : r.body.needs, needs);
  if (is_place(r, initial)) return initial;
  if (!constant) {
    const expression_id made = make_temporary(r, type, initial);
    r.tree.variables[r.nodes[made].index].lasts = lifetime::moved;
    return recast(r, made, type, value_category::lvalue);
  }
  r.body.needs = needs;
  return located(r, r.known.global_values[what] = constant_place(r, constant), where);
}

constexpr expression_id named_constant(reader& r, entity_id what, position where) {
  if (const expression_id known = r.known.constants[what]) return located(r, known, where);
  if (!what) return make(r, op::zero, null_pointer_type, where);
  const entity& facts = r.host.entities[what];
  if (facts.kind == entity_kind::other) refuse_unknown_name(r, where);
  if (facts.home == origin::sheen && facts.word == "on_device"_n) return make_constant(r, bool_type, 1, where);
  const type_id type = r.types.referred(r.host.type_of(what));
  const bool is_mutable =
      facts.kind == entity_kind::variable && facts.word && !is_const(type) && r.types[type].kind != type_kind::function;
  if (is_mutable && r.body.unevaluated) return make_unevaluated(r, reference_to(r, type, true), where);
  if (const expression_id table = is_mutable ? global_table(r, what, where) : expression_id{}) return table;
  if (is_mutable && !(is_record(r, type) && is_empty_class(r, type))) {
    const entity& owner = r.host.entities[facts.parent];
    const std::string label =
        (owner.kind == entity_kind::type ? std::string(owner.label) + "::" : "") + std::string(facts.label);
    const std::string stage = r.body.stage ? to_string(r.texts.spell(r.body.stage)) : "[";
    refuse(where, entity_text(r, what) + " is a mutable global, which a device cannot read",
           stage == "[" ? "make it constexpr, or capture its value: [copy = " + label + "]"
                        : "make it constexpr, or pass it as an argument: step<" + (stage == "operator" ? "f" : stage) +
                              ">(" + label + ")");
  }
  require_usable(r, type, where);
  if (r.types[type].has_mutable || r.types[type].kind == type_kind::volatile_scalar)
    refuse(where, "the host may change " + entity_text(r, what) + ", though it is const",
           "pass it as an argument of the step");
  if (is_record(r, type) && is_empty_class(r, type))
    return recast(r, make_temporary(r, type, make(r, op::zero, plain(type), where)), type, value_category::lvalue);
  if (const expression_id value = r.known.global_values[what] ? expression_id{} : evaluate_entity(r, what, type, where))
    return value;
  if (r.body.unevaluated && !r.known.global_values[what])
    return make_unevaluated(r, reference_to(r, type, true), where);
  return global_from_text(r, what, type, where);
}

constexpr expression_id built_in_operand(reader& r, expression_id operand);

constexpr type_id object_argument(reader& r, expression_id value) {
  const type_id type = plain(r.nodes[value].type);
  const int first = 4 * r.nodes[r.nodes[evaluate_constant(r, value_of(r, value), true)].a].index;
  list<std::uint32_t> bytes;
  for (int i = 0; i < size_of(r, type); ++i)
    bytes.push(static_cast<std::uint32_t>(read_data(r, first + i, r.types[unsigned_char_type])));
  const entity_id object = holds_closure(r, type) ? entity_id{} : r.host.object_with(type, bytes);
  if (!object)
    refuse(r.nodes[value].where, "Sheen cannot pass this object as a template argument",
           "pass it as an argument of the function");
  return r.types.derived(type_kind::constant, type, object);
}

constexpr type_id constant_argument(reader& r, expression_id value) {
  const expression& node = r.nodes[value];
  list<overload> conversions;
  if (is_record(r, node.type) && is_empty_class(r, node.type)) find_conversion_functions(r, node.type, conversions);
  if (is_record(r, node.type) && conversions.empty()) return object_argument(r, value);
  value = built_in_operand(r, value);
  const expression& result = r.nodes[value];
  if (result.type == null_pointer_type) return r.types.derived(type_kind::constant, null_pointer_type, 0);
  const entity_id function =
      result.kind == op::function_address ? r.known.functions[result.index].source->entity : entity_id{};
  if (function || result.kind == op::member_offset)
    return r.types.derived(type_kind::constant, result.type, function ? function : result.index);
  if (r.types[result.type].kind > type_kind::floating)
    refuse(node.where, "Sheen cannot pass this as a template argument", "pass it as an argument of the function");
  return r.types.derived(type_kind::constant, result.type, r.nodes[evaluate_constant(r, value, true)].bits);
}

/// The standard library's functions that have no device version still give constants, as `numeric_limits` does.
constexpr expression_id host_call(reader& r, routine& target, const operands& arguments, position where) {
  const type_id result = r.types[target.signature].target;
  if (is_pattern(r, result)) return {};
  require_usable(r, result, where);
  if (!suits_host_call(r, target)) return {};
  list<type_id> constants;
  for (int i = target.source->traits.has_object; i < arguments.size(); ++i) {
    const expression& next = r.nodes[value_of(r, arguments[i])];
    if (next.kind != op::constant) return {};
    constants.push(r.types.derived(type_kind::constant, next.type, next.bits));
  }
  const int first = r.tree.data.size();
  return r.host.evaluate(target.entity, constants, r.tree.data) ? make_load(r, host_object(r, result, first, where))
                                                                : expression_id{};
}

}  // namespace sheen::generator
