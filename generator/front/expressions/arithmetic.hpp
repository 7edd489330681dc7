// The built-in operators.
#pragma once

#include <sheen/generator/front/constants/constants.hpp>

namespace sheen::generator {

/// Of a binary operator or its compound assignment. None for `=`, `<=>` and the comma.
constexpr op operation_of(name symbol) {
  switch (symbol) {
      // clang-format off
    case "+"_n: case "+="_n: return op::add;
    case "-"_n: case "-="_n: return op::subtract;
    case "*"_n: case "*="_n: return op::multiply;
    case "/"_n: case "/="_n: return op::divide;
    case "%"_n: case "%="_n: return op::remainder;
    case "<<"_n: case "<<="_n: return op::shift_left;
    case ">>"_n: case ">>="_n: return op::shift_right;
    case "&"_n: case "&="_n: return op::bit_and;
    case "|"_n: case "|="_n: return op::bit_or;
    case "^"_n: case "^="_n: return op::bit_xor;
      // clang-format on
    case "=="_n: return op::equal;
    case "!="_n: return op::not_equal;
    case "<"_n: return op::less;
    case "<="_n: return op::less_equal;
    case ">"_n: return op::greater;
    case ">="_n: return op::greater_equal;
    case "&&"_n: return op::logical_and;
    case "||"_n: return op::logical_or;
    default: return op::none;
  }
}

constexpr bool is_assignment(name symbol) {
  switch (symbol) {
      // clang-format off
    case "="_n: case "+="_n: case "-="_n: case "*="_n: case "/="_n: case "%="_n: case "<<="_n: case ">>="_n:
    case "&="_n: case "|="_n: case "^="_n: return true;
      // clang-format on
    default: return false;
  }
}

[[noreturn]] constexpr void no_such_operator(position where) {
  ill_formed(where, "Sheen finds no operator that takes these operands");
}

/// The type that a built-in operator would get from an operand: none if a class has no conversion to a scalar, and
/// `void` if it has several.
constexpr type_id built_in_type(reader& r, expression_id operand) {
  const expression& node = r.nodes[operand];
  if (!is_record(r, node.type)) return node.type ? plain(decayed(r, node.type)) : no_type;
  list<overload> functions;
  find_conversion_functions(r, node.type, functions);
  type_id found{};
  for (const overload& next : functions) {
    if (next.function->traits.is_explicit || (is_const(node.type) && !next.function->traits.is_const)) continue;
    const type_id result =
        next.function->is_template
            ? void_type
            : plain(r.types.referred(result_of(r, routine_of(r, *next.function, node.where), node.where)));
    if (!is_record(r, result)) found = found && found != result ? void_type : result;
  }
  return found;
}

/// A bit-field is promoted by its width, whatever type it is declared with.
constexpr type_id operand_type(const reader& r, expression_id operand) {
  const type_id declared = plain(r.types.stable(r.nodes[operand].type));
  const int width =
      r.known.has_bit_fields && r.types[declared].kind == type_kind::integer ? bit_width_of(r, operand) : 0;
  if (width == 0 || width > 32) return declared;
  return width < 32 || r.types[declared].is_signed ? int_type : unsigned_type;
}

constexpr expression_id built_in_operand(reader& r, expression_id operand) {
  const expression& node = r.nodes[operand];
  if (r.known.has_bit_fields && r.types[node.type].kind == type_kind::integer)
    return convert_scalar(r, value_of(r, operand), operand_type(r, operand));
  if (r.types[node.type].kind == type_kind::unsupported) require_usable(r, node.type, node.where);
  if (!is_record(r, node.type)) return value_of(r, operand);
  const type_id type = built_in_type(r, operand);
  if (!type) no_such_operator(node.where);
  if (type == void_type)
    refuse(node.where, "Sheen cannot tell which conversion of " + quoted(type_text(r, node.type)) + " applies here",
           "cast the operand");
  return initialize(r, type, operand, initialization::copy);
}

/// An integer or an unscoped enumeration, promoted.
constexpr expression_id integral_operand(reader& r, expression_id operand) {
  const expression_id value = built_in_operand(r, operand);
  if (!is_integral(r, r.nodes[value].type)) no_such_operator(r.nodes[value].where);
  return convert_scalar(r, value, r.types[r.nodes[value].type].size > 8 ? long_type : promoted(r, r.nodes[value].type));
}

constexpr bool is_pointer(const reader& r, expression_id value) {
  return r.types[r.nodes[value].type].kind == type_kind::pointer;
}

/// The type that two pointers, or a pointer and a null constant, have in common.
constexpr type_id composite_pointer(reader& r, expression_id left, expression_id right, position where) {
  const type_id a = r.nodes[left].type;
  const type_id b = r.nodes[right].type;
  const auto may_be_null = [&](type_id id) {
    return r.types[id].kind >= type_kind::pointer && r.types[id].kind <= type_kind::null_pointer;
  };
  if (may_be_null(a) && (a == b || is_null_constant(r, right))) return a;
  if (may_be_null(b) && is_null_constant(r, left)) return b;
  if (!is_pointer(r, left) || !is_pointer(r, right)) no_such_operator(where);
  const type_id first = r.types[a].target;
  const type_id second = r.types[b].target;
  return r.types.pointer_to(with_const(
      find_base(r, first, second) >= 0 || plain(second) == void_type || adds_const(r, plain(first), second) ? second
                                                                                                            : first,
      is_const(first) || is_const(second)));
}

constexpr expression_id pointer_operation(reader& r, op kind, expression_id left, expression_id right, position where) {
  if (kind >= op::equal || (kind == op::subtract && is_pointer(r, right))) {
    if (kind != op::equal && kind != op::not_equal && !(is_pointer(r, left) && is_pointer(r, right)))
      no_such_operator(where);
    const type_id common = composite_pointer(r, left, right, where);
    if (common == null_pointer_type) return make_constant(r, bool_type, kind == op::equal, where);
    return make(r, kind >= op::equal ? kind : op::difference, kind >= op::equal ? bool_type : long_type, where,
                convert_scalar(r, left, common), convert_scalar(r, right, common));
  }
  if (kind == op::add && !is_pointer(r, left)) std::swap(left, right);
  if ((kind != op::add && kind != op::subtract) || !is_pointer(r, left)) no_such_operator(where);
  require_usable(r, r.types[r.nodes[left].type].target, where);
  return make(r, kind, r.nodes[left].type, where, left, integral_operand(r, right));
}

/// The type that an operator computes in, which for halves is `float`.
constexpr type_id working_type(reader& r, op kind, type_id left, type_id right, position where) {
  const bool compares_enumerations = kind >= op::equal && left == right && r.types[left].kind == type_kind::enumeration;
  if (!compares_enumerations && !(is_arithmetic(r, left) && is_arithmetic(r, right))) no_such_operator(where);
  const type_id common = common_type(r, left, right);
  if (plain(common) == float128_type) refuse_float128(where);
  if (kind >= op::remainder && kind <= op::bit_xor && common >= half_type) no_such_operator(where);
  return kind == op::shift_left || kind == op::shift_right ? promoted(r, left)
         : common == half_type                             ? float_type
                                                           : common;
}

constexpr expression_id right_operand(reader& r, op kind, expression_id value, type_id working) {
  return kind == op::shift_left || kind == op::shift_right ? integral_operand(r, value)
                                                           : convert_scalar(r, value, working);
}

constexpr expression_id make_logical(reader& r, op kind, expression_id left, expression_id right, position where) {
  if (r.nodes[left].kind != op::constant) return make(r, kind, bool_type, where, left, right);
  return (r.nodes[left].bits != 0) == (kind == op::logical_or) ? left : right;
}

/// A device knows the lowest bits of an address, which is what a test of alignment asks for. None if this is not one.
constexpr expression_id masked_address(reader& r, op kind, expression_id address, expression_id by) {
  if ((kind != op::bit_and && kind != op::remainder) || r.nodes[by].kind != op::constant || r.nodes[address].bits)
    return {};
  const std::uint64_t mask = r.nodes[by].bits - (kind == op::remainder);
  if (mask == 0)
    return make_sequence(r, r.nodes[address].a, make_constant(r, r.nodes[address].type, 0, r.nodes[by].where));
  const expression_id made = r.tree.expressions.add(r.nodes[address]);
  r.nodes[made].bits = mask;
  return !(mask & (mask + 1)) ? made : expression_id{};
}

constexpr expression_id built_in_binary(reader& r, op kind, expression_id left, expression_id right, position where) {
  if (kind >= op::logical_and) return make_logical(r, kind, make_condition(r, left), make_condition(r, right), where);
  left = built_in_operand(r, left);
  right = built_in_operand(r, right);
  const type_id a = r.nodes[left].type;
  const type_id b = r.nodes[right].type;
  expression_id made{};
  if (r.nodes[left].kind == op::address_bits) {
    if (const expression_id masked = masked_address(r, kind, left, right)) return masked;
  }
  if (a == b && (a == float_type ? kind < op::remainder || kind >= op::equal : a >= int_type && a < int128_type)) {
    made = make_operation(r, kind, kind >= op::equal ? bool_type : a, where, left, right);
  } else if (r.types[a].kind > type_kind::half || r.types[b].kind > type_kind::half) {
    if (r.types[a].kind == type_kind::vector || r.types[b].kind == type_kind::vector)
      return vector_operation(r, kind, left, right, where);
    made = pointer_operation(r, kind, left, right, where);
  } else {
    const type_id working = working_type(r, kind, a, b, where);
    if (r.types[working].kind == type_kind::wide_integer)
      return wide_operation(r, kind, convert_scalar(r, left, working), right_operand(r, kind, right, working), where);
    made = make_operation(r, kind, kind >= op::equal ? bool_type : working, where, convert_scalar(r, left, working),
                          right_operand(r, kind, right, working));
    if (kind < op::equal && common_type(r, a, b) == half_type) return unrounded_half(r, made);
  }
  if (r.nodes[made].has_effects && kind != op::shift_left && kind != op::shift_right)
    r.known.unsequenced.push({r.body.function, made});
  return made;
}

constexpr expression_id make_ordering(reader& r, type_id type, expression_id value) {
  require_usable(r, type, r.nodes[value].where);
  return make_aggregate(r, type, operands_of(value), r.nodes[value].where);
}

constexpr expression_id built_in_three_way(reader& r, expression_id left, expression_id right, position where) {
  const expression_id first = materialize(r, built_in_operand(r, left));
  const expression_id second = materialize(r, built_in_operand(r, right));
  const auto when = [&](op kind, int result, expression_id otherwise) {
    return make_choice(r, built_in_binary(r, kind, again(r, first), again(r, second), where),
                       make_constant(r, signed_char_type, result, where), otherwise, where);
  };
  const auto is_float = [&](expression_id value) {
    return r.nodes[value].type >= half_type && r.nodes[value].type <= long_double_type;
  };
  const bool is_partial = is_float(first) || is_float(second);
  const expression_id rest = is_partial ? when(op::equal, 0, make_constant(r, signed_char_type, -128, where))
                                        : make_constant(r, signed_char_type, 0, where);
  const type_id type = library_name(r, is_partial ? "partial_ordering" : "strong_ordering", where).type;
  return make_sequence(
      r, first, make_sequence(r, second, make_ordering(r, type, when(op::less, -1, when(op::greater, 1, rest)))));
}

constexpr void require_modifiable(reader& r, expression_id place, position where) {
  const expression& node = r.nodes[place];
  if (node.category != value_category::lvalue || is_const(node.type) ||
      (!is_scalar(r, node.type) && r.types[node.type].kind != type_kind::wide_integer &&
       r.types[node.type].kind != type_kind::vector))
    no_such_operator(where);
}

/// `place op= value`. `form` says whether the result is the place or its old value.
constexpr expression_id built_in_update(reader& r, op form, op kind, expression_id place, expression_id value,
                                        position where) {
  require_modifiable(r, place, where);
  const type_id type = r.types.stable(r.nodes[place].type);
  if (r.types[type].kind == type_kind::enumeration) no_such_operator(where);
  value = built_in_operand(r, value);
  const bool steps = r.types[type].kind == type_kind::pointer;
  if (steps && kind != op::add && kind != op::subtract) no_such_operator(where);
  if (steps) require_usable(r, r.types[type].target, where);
  const bool is_vector = r.types[type].kind == type_kind::vector;
  const type_id working =
      steps || is_vector ? type : working_type(r, kind, operand_type(r, place), r.nodes[value].type, where);
  // The tree has no arithmetic on these.
  if (type == half_type || is_vector || r.types[type].kind == type_kind::wide_integer ||
      r.types[working].kind == type_kind::wide_integer) {
    const expression_id right = materialize(r, type == half_type ? convert_scalar(r, value, working) : value);
    const expression_id held = make_sequence(r, right, make_sequence(r, hold(r, place), make_void(r, where)));
    const expression_id before = materialize(r, make_load(r, place));
    const expression_id after =
        make_store(r, op::assign, place,
                   convert_scalar(r, built_in_binary(r, kind, again(r, before), again(r, right), where), type), where);
    return make_sequence(r, make_sequence(r, held, before),
                         form == op::update ? after : make_sequence(r, after, make_load(r, again(r, before))));
  }
  const expression_id made =
      make_store(r, form, place, steps ? integral_operand(r, value) : right_operand(r, kind, value, working), where);
  expression& node = r.nodes[made];
  node.arithmetic = kind;
  node.working = working;
  if (form == op::post_update) node.category = value_category::value;
  return made;
}

constexpr expression_id dereference(reader& r, expression_id pointer, position where) {
  if (!r.body.unevaluated) require_usable(r, r.types[r.nodes[pointer].type].target, where);
  return make_dereference(r, pointer, where);
}

constexpr expression_id built_in_unary(reader& r, name symbol, expression_id operand, bool is_postfix, position where) {
  if (symbol == "!"_n && r.types[r.nodes[operand].type].kind == type_kind::vector)
    return built_in_binary(r, op::equal, operand, make_constant(r, int_type, 0, where), where);
  if (symbol == "!"_n) return make_operation(r, op::logical_not, bool_type, where, make_condition(r, operand));
  if ((symbol == "++"_n || symbol == "--"_n) && r.nodes[operand].type != bool_type)
    return built_in_update(r, is_postfix ? op::post_update : op::update, symbol == "++"_n ? op::add : op::subtract,
                           operand, make_constant(r, int_type, 1, where), where);
  const expression& node = r.nodes[operand];
  if (symbol == "&"_n && node.type && r.types[node.type].kind != type_kind::function) {
    if (node.category != value_category::lvalue) no_such_operator(where);
    return make_address(r, op::address, operand, node.type, where);
  }
  if (symbol == "+"_n && is_record(r, node.type) && !r.types[node.type].entity)
    return closure_as_pointer(r, operand, no_type);
  const expression_id value = built_in_operand(r, operand);
  const type_id type = r.nodes[value].type;
  if (is_pointer(r, value) && symbol != "-"_n && symbol != "~"_n)
    return symbol == "*"_n ? dereference(r, value, where) : value;
  if (r.types[type].kind == type_kind::vector && (symbol == "+"_n || symbol == "-"_n || symbol == "~"_n))
    return symbol == "+"_n ? value
                           : vector_operation(r, symbol == "-"_n ? op::negate : op::complement, value, {}, where);
  if (symbol == "*"_n || symbol == "++"_n || symbol == "--"_n || !is_arithmetic(r, type) ||
      (symbol == "~"_n && !is_integral(r, type)))
    no_such_operator(where);
  const type_id working = type == half_type ? float_type : promoted(r, type);
  expression_id made = not_literal(r, convert_scalar(r, value, working));
  const op kind = symbol == "-"_n ? op::negate : op::complement;
  if (symbol != "+"_n)
    made = r.types[working].kind == type_kind::wide_integer ? wide_operation(r, kind, made, {}, where)
                                                            : make_operation(r, kind, working, where, made);
  return type == half_type ? unrounded_half(r, made) : made;
}

constexpr expression_id built_in_subscript(reader& r, expression_id left, expression_id right, position where) {
  if (const type& facts = r.types[r.nodes[left].type]; facts.kind == type_kind::vector) {
    // An array has the same layout.
    const type_id lanes = with_const(r.types.array_of(facts.target, facts.length), is_const(r.nodes[left].type));
    require_usable(r, lanes, where);
    left = materialize(r, left);
    left = recast(r, left, lanes, r.nodes[left].category);
  }
  if (r.types[r.nodes[left].type].kind == type_kind::array)
    return make_element(r, left, integral_operand(r, right), where);
  return make_dereference(
      r, pointer_operation(r, op::add, built_in_operand(r, left), built_in_operand(r, right), where), where);
}

}  // namespace sheen::generator
