// The operators of GCC's vector types, written out for each lane.
#pragma once

#include <sheen/generator/front/expressions/arithmetic.hpp>
#include <sheen/generator/front/expressions/conditional.hpp>

namespace sheen::generator {

/// A scalar stands for itself in every lane.
constexpr expression_id lane_of(reader& r, expression_id held, type_id lane, int index, position where) {
  const expression_id place = again(r, held);
  return r.types[r.nodes[held].type].kind == type_kind::vector ? make_load(r, make_field(r, place, index, where))
                                                               : convert_scalar(r, make_load(r, place), lane);
}

/// A unary operation has no `right`. A comparison gives all ones or all zeros in each lane.
constexpr expression_id vector_operation(reader& r, op kind, expression_id left, expression_id right, position where) {
  const type& shape = r.types[r.nodes[r.types[r.nodes[left].type].kind == type_kind::vector ? left : right].type];
  const int size = r.types[shape.target].size;
  const type_id result = kind < op::equal ? shape.target
                         : size == 1      ? signed_char_type
                         : size == 2      ? short_type
                         : size == 4      ? int_type
                                          : long_type;
  const expression_id first = materialize(r, left);
  const expression_id second = right ? materialize(r, right) : right;
  operands lanes;
  for (int i = 0; i < shape.length; ++i) {
    const expression_id a = lane_of(r, first, shape.target, i, where);
    expression_id made = right ? built_in_binary(r, kind, a, lane_of(r, second, shape.target, i, where), where)
                               : built_in_unary(r, kind == op::negate ? "-"_n : "~"_n, a, false, where);
    if (kind >= op::equal) made = built_in_unary(r, "-"_n, made, false, where);
    lanes.push(convert_scalar(r, made, result));
  }
  const expression_id whole = make_aggregate(r, r.types.vector_of(result, shape.length), lanes, where);
  return make_sequence(r, first, make_sequence(r, second, whole));
}

/// `test ? first : second`, which evaluates all three.
constexpr expression_id select_lanes(reader& r, expression_id test, expression_id first, expression_id second,
                                     position where) {
  const type_id result = plain(r.nodes[r.types[r.nodes[first].type].kind == type_kind::vector ? first : second].type);
  const type& shape = r.types[result];
  if (shape.kind != type_kind::vector)
    refuse(where, "Sheen cannot choose between two scalars by a vector", "make one of them a vector");
  const expression_id held[] = {materialize(r, value_of(r, test)), materialize(r, value_of(r, first)),
                                materialize(r, value_of(r, second))};
  operands lanes;
  for (int i = 0; i < shape.length; ++i) {
    const auto lane = [&](int operand) { return lane_of(r, held[operand], shape.target, i, where); };
    lanes.push(make_conditional(r, make_condition(r, lane(0)), lane(1), lane(2), where));
  }
  return make_sequence(r, held[0],
                       make_sequence(r, held[1], make_sequence(r, held[2], make_aggregate(r, result, lanes, where))));
}

/// `__builtin_convertvector`
constexpr expression_id convert_lanes(reader& r, expression_id from, type_id to, position where) {
  const expression_id held = materialize(r, value_of(r, from));
  operands lanes;
  for (int i = 0; i < r.types[to].length; ++i)
    lanes.push(convert_scalar(r, lane_of(r, held, no_type, i, where), r.types[to].target));
  return make_sequence(r, held, make_aggregate(r, plain(to), lanes, where));
}

/// `__builtin_shufflevector`. An index of -1 leaves its lane open.
constexpr expression_id shuffle_lanes(reader& r, const operands& given, position where) {
  const type& shape = r.types[r.nodes[given[0]].type];
  const expression_id held[] = {materialize(r, value_of(r, given[0])), materialize(r, value_of(r, given[1]))};
  operands lanes;
  for (int i = 2; i < given.size(); ++i) {
    const auto index = static_cast<int>(r.nodes[evaluate_constant(r, value_of(r, given[i]), true)].bits);
    const bool is_second = index >= shape.length;
    lanes.push(lane_of(r, held[is_second], shape.target,
                       is_second   ? index - shape.length
                       : index < 0 ? 0
                                   : index,
                       where));
  }
  const expression_id whole = make_aggregate(r, r.types.vector_of(shape.target, lanes.size()), lanes, where);
  return make_sequence(r, held[0], make_sequence(r, held[1], whole));
}

}  // namespace sheen::generator
