// The operator `?:`.
#pragma once

#include <sheen/generator/front/expressions/arithmetic.hpp>

namespace sheen::generator {

/// The type that one arm takes to match the other, or none. It is a reference if the arm can stay a place.
constexpr type_id matching_type(reader& r, expression_id arm, expression_id other) {
  const expression& from = r.nodes[arm];
  const expression& to = r.nodes[other];
  const bool is_related = find_base(r, from.type, to.type) >= 0;
  const bool keeps_const = is_const(to.type) || !is_const(from.type);
  if (to.category != value_category::value && to.category == from.category && is_related && keeps_const)
    return type_and_category(r, other);
  if (!is_record(r, from.type) && !is_record(r, to.type)) return no_type;
  if (is_related) return plain(to.type);
  const type_id wanted = plain(decayed(r, to.type));
  return find_base(r, to.type, from.type) < 0 && find_conversion(r, arm, wanted, true).worst != rank::none ? wanted
                                                                                                           : no_type;
}

constexpr expression_id matched(reader& r, expression_id arm, type_id type) {
  if (!r.types.is_reference(type)) return initialize(r, type, arm, initialization::copy);
  return recast(r, to_base(r, arm, r.types[type].target), r.types[type].target, r.nodes[arm].category);
}

constexpr bool is_error(const reader& r, expression_id which) {
  return r.nodes[which].kind == op::check && r.nodes[which].index == static_cast<int>(check_kind::error_path);
}

constexpr expression_id make_conditional(reader& r, expression_id test, expression_id first, expression_id second,
                                         position where) {
  if (!r.nodes[first].type) first = value_of(r, first);
  if (!r.nodes[second].type) second = value_of(r, second);
  // After an error the other arm may as well run.
  if (is_error(r, first) != is_error(r, second)) {
    const expression_id nothing = make_void(r, where);
    return is_error(r, first) ? make_sequence(r, make_choice(r, test, first, nothing, where), second)
                              : make_sequence(r, make_choice(r, test, nothing, second, where), first);
  }
  if (type_and_category(r, first) != type_and_category(r, second)) {
    const type_id for_first = matching_type(r, first, second);
    const type_id for_second = matching_type(r, second, first);
    if (for_first && (r.types.is_reference(for_first) || !r.types.is_reference(for_second))) {
      first = matched(r, first, for_first);
    } else if (for_second) {
      second = matched(r, second, for_second);
    }
  }
  const type_id type = r.nodes[first].type;
  if (type_and_category(r, first) == type_and_category(r, second) && r.types[type].kind != type_kind::function &&
      (type != half_type || is_place(r, first)))
    return make_choice(r, test, first, second, where);
  if (is_record(r, type) && plain(type) == plain(r.nodes[second].type))
    return make_choice(r, test, initialize(r, type, first, initialization::copy),
                       initialize(r, type, second, initialization::copy), where);
  first = built_in_operand(r, first);
  second = built_in_operand(r, second);
  const type_id a = r.nodes[first].type;
  const type_id b = r.nodes[second].type;
  const type_id common = a == b                                       ? a
                         : is_arithmetic(r, a) && is_arithmetic(r, b) ? common_type(r, a, b)
                                                                      : composite_pointer(r, first, second, where);
  const type_id working = common == half_type ? float_type : common;
  const expression_id made =
      make_choice(r, test, convert_scalar(r, first, working), convert_scalar(r, second, working), where);
  return common == half_type ? unrounded_half(r, made) : made;
}

}  // namespace sheen::generator
