// Arithmetic on integers of 128 bits, as calls of the device library on their halves.
#pragma once

#include <sheen/generator/front/expressions/arithmetic.hpp>

namespace sheen::generator {

/// The library's class of two halves has the same layout.
constexpr expression_id as_halves(reader& r, expression_id value) {
  const type_id halves = library_name(r, "wide_halves", r.nodes[value].where).type;
  require_usable(r, halves, r.nodes[value].where);
  return recast(r, value, halves, value_category::value);
}

constexpr expression_id convert_wide(reader& r, expression_id value, type_id to) {
  const position where = r.nodes[value].where;
  const type& from = r.types[r.nodes[value].type];
  const type& wanted = r.types[to];
  if (from.kind == wanted.kind) return recast(r, value, to, value_category::value);
  if (to == long_double_type || to == float128_type || r.nodes[value].type == long_double_type)
    refuse(where, "a device cannot convert between 'long double' and a 128-bit integer", "convert through double");
  if (wanted.kind == type_kind::wide_integer) {
    const type_id widest = from.kind == type_kind::floating ? double_type
                           : from.is_signed                 ? long_type
                                                            : unsigned_long_type;
    return recast(r, call_library(r, "wide_from", operands_of(convert_scalar(r, value, widest)), where), to,
                  value_category::value);
  }
  if (to == bool_type)
    return wide_operation(r, op::not_equal, value, make(r, op::zero, r.nodes[value].type, where), where);
  if (wanted.kind != type_kind::floating) return convert_scalar(r, make_load(r, make_field(r, value, 0, where)), to);
  return call_library(r, "wide_to_float",
                      operands_of(as_halves(r, value), make_constant(r, bool_type, from.is_signed, where)), where,
                      pack_of(r, to));
}

constexpr const char* wide_function(op kind, bool is_signed) {
  switch (kind) {
    case op::negate: return "wide_negate";
    case op::complement: return "wide_complement";
    case op::add: return "wide_add";
    case op::subtract: return "wide_subtract";
    case op::multiply: return "wide_multiply";
    case op::divide: return is_signed ? "wide_signed_divide" : "wide_divide";
    case op::remainder: return is_signed ? "wide_signed_remainder" : "wide_remainder";
    case op::shift_left: return "wide_shift_left";
    case op::shift_right: return is_signed ? "wide_signed_shift_right" : "wide_shift_right";
    case op::bit_and: return "wide_and";
    case op::bit_or: return "wide_or";
    case op::bit_xor: return "wide_xor";
    default: return is_signed ? "wide_signed_compare" : "wide_compare";
  }
}

/// The operands have one type, except for a shift's count. A unary operation has no `right`.
constexpr expression_id wide_operation(reader& r, op kind, expression_id left, expression_id right, position where) {
  const type_id type = r.nodes[left].type;
  if (right)
    right =
        kind == op::shift_left || kind == op::shift_right ? convert_scalar(r, right, int_type) : as_halves(r, right);
  const expression_id made =
      call_library(r, wide_function(kind, r.types[type].is_signed), operands_of(as_halves(r, left), right), where);
  // An operator's operands are evaluated from the left.
  r.nodes[made].in_order = r.nodes[made].arguments.count;
  return kind >= op::equal ? make(r, kind, bool_type, where, made, make_constant(r, int_type, 0, where))
                           : recast(r, made, type, value_category::value);
}

}  // namespace sheen::generator
