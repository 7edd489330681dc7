// Conversions between scalars, as expressions.
#pragma once

#include <sheen/generator/front/conversions/conversions.hpp>

namespace sheen::generator {

constexpr operands operands_of(expression_id first, expression_id second = {}) {
  operands made;
  made.push(first);
  if (second) made.push(second);
  return made;
}

constexpr type_id pack_of(reader& r, type_id only) {
  list<type_id> items;
  items.push(only);
  return r.types.compound(type_kind::pack, no_type, items);
}

/// The value of an operand: a place is loaded, and an array or a function becomes a pointer.
constexpr expression_id value_of(reader& r, expression_id from) {
  const expression& node = r.nodes[from];
  if (node.kind >= braced_list) {
    const expression_id function = node.kind == overload_set ? function_named(r, from, no_type) : expression_id{};
    if (!function)
      refuse(node.where, "Sheen cannot tell which type this has", "cast it, or store it in a variable first");
    return value_of(r, function);
  }
  const type_kind kind = r.types[node.type].kind;
  if (kind == type_kind::array)
    return make_address(r, op::decay, materialize(r, from), r.types.element_of(node.type), node.where);
  if (node.category == value_category::value) return from;
  if (kind != type_kind::function) return make_load(r, from);
  return node.kind == op::dereference ? node.a
                                      : make(r, op::address, r.types.pointer_to(plain(node.type)), node.where, from);
}

// The host compiler does arithmetic on halves in `float`, and rounds only when a result is stored, passed or cast to
// a half. Until then, the rounding keeps the unrounded value as its `c`.
constexpr expression_id round_to_half(reader& r, expression_id value) {
  const position where = r.nodes[value].where;
  if (r.nodes[value].type != float_type)
    value = convert_scalar(
        r, value,
        r.types[r.nodes[value].type].size <= 4 && r.nodes[value].type != float_type ? float_type : double_type);
  const expression_id bits =
      convert_scalar(r, call_library(r, "float_to_half", operands_of(value), where), unsigned_short_type);
  return call_library(r, "bit_cast", operands_of(bits), where, pack_of(r, half_type));
}

constexpr expression_id unrounded_half(reader& r, expression_id value) {
  const expression_id made = round_to_half(r, value);
  r.nodes[made].c = value;
  return made;
}

constexpr expression_id widen_half(reader& r, expression_id value) {
  const expression& node = r.nodes[value];
  if (node.kind == op::call && node.c) return node.c;
  const expression_id bits =
      call_library(r, "bit_cast", operands_of(value), node.where, pack_of(r, unsigned_short_type));
  return call_library(r, "half_to_float", operands_of(bits), node.where);
}

constexpr expression_id rounded(reader& r, expression_id half) {
  if (r.nodes[half].kind != op::call || !r.nodes[half].c) return half;
  const expression_id made = r.tree.expressions.add(r.nodes[half]);
  r.nodes[made].c = {};
  return made;
}

constexpr expression_id to_derived(reader& r, expression_id object, type_id derived) {
  list<int> route;
  list<type_id> classes;
  find_base(r, derived, r.nodes[object].type, &route);
  require_usable(r, derived, r.nodes[object].where);
  classes.push(derived);
  for (int i = route.size() - 1; i > 0; --i)
    classes.push(with_const(part_of(r, classes.back(), route[i]).type, is_const(derived)));
  for (const int index : route) {
    object = make(r, op::enclosing, classes.pop(), r.nodes[object].where, object, {}, r.nodes[object].category);
    r.nodes[object].index = index;
  }
  return object;
}

/// Keeps the address, whatever the types.
constexpr expression_id reinterpret_pointer(reader& r, expression_id value, type_id to, position where) {
  if (r.nodes[value].kind == op::reinterpret) value = r.nodes[value].a;
  const type_id source = r.types[r.nodes[value].type].target;
  const type_id target = r.types[to].target;
  if (r.types[source].kind == type_kind::function || r.types[target].kind == type_kind::function)
    refuse(where, "a device cannot change the type of a pointer to a function", "call it through its own type");
  if (is_const(source) && !is_const(target)) r.known.functions[r.body.function].casts_const = true;
  const bool is_same = plain(r.types.stable(source)) == plain(r.types.stable(target));
  return make(r, is_same ? op::convert : op::reinterpret, plain(to), where, value);
}

constexpr expression_id convert_pointer(reader& r, expression_id value, type_id to) {
  const expression& node = r.nodes[value];
  if (is_null_constant(r, value))
    return make_sequence(r, node.has_effects ? value : expression_id{}, make(r, op::zero, to, node.where));
  const type_id source = r.types[node.type].target;
  const type_id target = r.types[to].target;
  if (r.types[to].kind == type_kind::member_pointer && r.types[node.type].kind == type_kind::member_pointer) {
    if (plain(source) != plain(target) || argument_at(r, to, 0) != argument_at(r, node.type, 0))
      refuse(node.where, "a device cannot convert a pointer to a member from one class to another",
             "keep its own type");
    return make(r, op::convert, to, node.where, value);
  }
  if (r.types[node.type].kind == type_kind::pointer) {
    if (adds_const(r, source, target)) return make(r, op::convert, to, node.where, value);
    const bool is_upward = find_base(r, source, target) > 0;
    if (is_upward || find_base(r, target, source) > 0) {
      const expression_id held = node.kind == op::address ? expression_id{} : materialize(r, value);
      const expression_id object = make_dereference(r, held ? make_load(r, again(r, held)) : value, node.where);
      const expression_id moved = make_address(
          r, op::address, is_upward ? to_base(r, object, target) : to_derived(r, object, target), target, node.where);
      return held ? make_choice(r, make(r, op::convert, bool_type, node.where, make_load(r, held)), moved,
                                make(r, op::zero, to, node.where), node.where)
                  : moved;
    }
  }
  const bool passes_void = plain(r.types.stable(target)) == void_type || plain(r.types.stable(source)) == void_type;
  if (r.types[node.type].kind == type_kind::pointer && r.types[to].kind == type_kind::pointer && passes_void)
    return reinterpret_pointer(r, value, to, node.where);
  ill_formed(node.where, quoted(type_text(r, node.type)) + " does not convert to " + quoted(type_text(r, to)));
}

/// Any conversion that `static_cast` allows. `value` is not a place.
[[noreturn]] constexpr void refuse_float128(position where) {
  refuse(where, "a device has no '__float128', and can only convert a literal of it to float or double",
         "compute in double; -std=c++26 in place of gnu++26 keeps most libraries from using it");
}

constexpr expression_id convert_scalar(reader& r, expression_id value, type_id to) {
  const expression& node = r.nodes[value];
  if (node.type == to) return to == half_type ? rounded(r, value) : value;
  if (plain(node.type) == float128_type && plain(to) != float_type && plain(to) != double_type &&
      plain(to) != float128_type)
    refuse_float128(node.where);
  const type& from = r.types[node.type];
  const type& wanted = r.types[to];
  if (wanted.kind == type_kind::enumeration && wanted.target == bool_type && node.type != bool_type)
    refuse(node.where, "compilers disagree about this conversion to an enumeration that is based on bool",
           "convert to bool first");
  if (from.kind <= type_kind::floating && wanted.kind <= type_kind::floating && from.kind != type_kind::none) {
    if (node.kind == op::address_bits && wanted.kind == type_kind::integer && wanted.size >= 4)
      return recast(r, value, to, value_category::value);
    const folded result = node.kind == op::constant ? fold_conversion(r.types, node.bits, from, wanted) : folded{};
    return result.known ? make_constant(r, to, result.bits, node.where) : make(r, op::convert, to, node.where, value);
  }
  require_usable(r, to, node.where);
  require_usable(r, node.type, node.where);
  if (wanted.kind >= type_kind::pointer && wanted.kind <= type_kind::null_pointer) return convert_pointer(r, value, to);
  if (from.kind == type_kind::half && wanted.kind <= type_kind::wide_integer)
    return convert_scalar(r, widen_half(r, value), to);
  if (wanted.kind == type_kind::half && from.kind <= type_kind::wide_integer) return round_to_half(r, value);
  if (from.kind <= type_kind::wide_integer && wanted.kind <= type_kind::wide_integer && node.type)
    return convert_wide(r, value, to);
  if (to == bool_type && (from.kind == type_kind::pointer || from.kind == type_kind::member_pointer))
    return make(r, op::convert, to, node.where, value);
  if (to == bool_type && from.kind == type_kind::null_pointer) return make_constant(r, to, 0, node.where);
  ill_formed(node.where, quoted(type_text(r, node.type)) + " does not convert to " + quoted(type_text(r, to)));
}

/// The usual arithmetic conversions.
constexpr type_id common_type(const reader& r, type_id first, type_id second) {
  first = promoted(r, first);
  second = promoted(r, second);
  const type_id wider = first > second ? first : second;
  const type& other = r.types[first > second ? second : first];
  const type& result = r.types[wider];
  // `long long` cannot hold every `unsigned long`.
  return result.kind == type_kind::integer && result.is_signed && !other.is_signed && other.size == result.size
             ? type_id(wider + 2)
             : wider;
}

}  // namespace sheen::generator
