// Random expressions of the tree. Subscripts, divisors and shifts are kept in range; a pointer seldom dangles.
#pragma once

#include <cstddef>
#include <cstring>
#include <random>
#include <vector>

#include "ir_builder.hpp"

namespace sheen::generator::testing {

class random_expressions : public ir_builder {
 public:
  // Each program has few types, so that its references often refer to the same object.
  explicit random_expressions(unsigned seed) : random_(seed) {
    integers = {any_of<type_id>({int_type, unsigned_type}), any_of<type_id>({int_type, long_type, unsigned_long_type})};
    numbers = integers;
    for (int i = below(4); i > 0; --i) {
      numbers.push_back(any_of<type_id>(
          {bool_type, signed_char_type, unsigned_char_type, short_type, unsigned_short_type, float_type, double_type}));
    }
  }

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  bool one_in(int chances) { return below(chances) == 0; }
  template <class T> T any_of(const std::vector<T>& items) { return items[below(static_cast<int>(items.size()))]; }

  /// Objects whose floats are small numbers, and whose truth values are 0 or 1.
  std::vector<std::byte> any_bytes(type_id type, int count) {
    const int size = tree.types[type].size;
    const std::vector<leaf> leaves = leaves_of(type);
    std::vector<std::byte> bytes(static_cast<std::size_t>(size) * count);
    for (int i = 0; i < count; ++i) {
      for (const leaf& each : leaves) {
        const std::uint64_t bits = any_bits(each.type);
        std::memcpy(&bytes[(i * size) + each.offset], &bits, tree.types[each.type].size);
      }
    }
    return bytes;
  }

 protected:
  /// A variable in scope. Loops rely on their counters, so nothing else may write those.
  struct visible {
    variable_id which;
    bool is_writable;
  };

  std::vector<type_id> integers, numbers, object_types;
  std::vector<visible> scope;
  std::vector<function_id> helpers;
  std::vector<expression_id> constants;
  function_id window_reader{};
  int calls_left = 0;

  /// Only so many of the variables in scope outlive the pointer that is being assigned.
  std::size_t lasting = SIZE_MAX;

  expression_id value(type_id type, int depth) {
    if (depth > 0 && one_in(5)) {
      if (const expression_id made = call_giving(type, depth - 1)) return made;
    }
    if (depth > 0 && one_in(8)) return choice(type, depth, [&] { return value(type, depth - 1); });
    if (depth > 0 && one_in(12)) {
      const expression_id first = effect(depth - 1);
      return node(op::sequence, type, first, value(type, depth - 1));
    }
    const bool is_number = is_scalar(type) && !is(type_kind::pointer, type);
    if (is_number && depth > 0 && !one_in(5)) return operation(type, depth - 1);
    if (const expression_id source = one_in(4) ? expression_id{} : named_place(with_const(type), depth))
      return load(source);
    if (is(type_kind::pointer, type)) return node(op::address, type, place(tree.types[type].target, depth));
    if (!is_number) return aggregate(type, [&](type_id part) { return value(part, depth > 1 ? 1 : 0); });
    const expression_id made = node(op::constant, type);
    tree.expressions[made].bits = any_bits(type);
    return made;
  }

  /// It may be one that cannot be written if `type` is const.
  expression_id place(type_id type, int depth) {
    if (depth > 0 && one_in(6)) return choice(type, depth, [&] { return place(type, depth - 1); });
    expression_id made = depth > 0 && one_in(6) ? call_giving(reference_to(type), depth - 1) : expression_id{};
    if (!made) made = named_place(type, depth);
    if (!made) {
      const expression_id initial = value(plain(type), 0);
      made = indexed(op::temporary, type, new_variable(type), initial);
      tree.variables[tree.expressions[made].index].is_modified = !is_const(type);
    }
    tree.expressions[made].type = type;
    return made;
  }

  /// An assignment, an update or a call.
  expression_id effect(int depth) {
    if (!helpers.empty() && one_in(2) && calls_left > 0) return call_of(any_of(helpers), depth);
    const type_id type = one_in(2) ? any_of(object_types) : any_of(integers);
    const expression_id target = place(type, depth > 0 ? 1 : 0);
    if (is(type_kind::integer, type) && one_in(2)) {
      const type_id working = tree.types[type].size < 4 ? int_type : type;
      const op kind = any_of(integer_operators_);
      return update(kind, target, right_operand(kind, working, depth), working,
                    one_in(2) ? op::update : op::post_update);
    }
    const scoped_value narrower(lasting, tree.types[type].holds_pointers ? last_root_ + 1 : lasting);
    return node(op::assign, type, target, value(type, depth));
  }

  expression_id call_of(function_id callee, int depth) {
    --calls_left;
    const run parameters = tree.functions[callee].parameters;
    std::vector<expression_id> arguments;
    for (int i = 0; i < parameters.count; ++i) {
      const type_id taken = tree.variables[parameters.first + i].type;
      arguments.push_back(tree.types.is_reference(taken) ? place(tree.types.referred(taken), depth)
                                                         : value(taken, depth));
    }
    const expression_id made = call(callee, arguments);
    tree.expressions[made].in_order = below(parameters.count + 1);
    if (one_in(6)) {
      const auto address = [&] { return indexed(op::function_address, tree.types.pointer_to(void_type), callee); };
      const expression_id pointer = choice(tree.types.pointer_to(void_type), 1, address);
      tree.expressions[made].kind = op::call_pointer;
      tree.expressions[made].a = pointer;
    }
    return made;
  }

  /// Any scalar of an object, or of what it points to.
  expression_id number_in(expression_id whole) {
    std::vector<type_id> found;
    for (const type_id each : numbers) {
      if (leads_to(type_of(whole), with_const(each))) found.push_back(with_const(each));
    }
    return found.empty() ? constant(int_type, 0) : load(part_of(whole, any_of(found), 0));
  }

  /// An integer of any type in `[0, limit)`.
  expression_id index_below(int limit, int depth) {
    const type_id type = any_of(integers);
    if (one_in(3)) return constant(type, below(limit));
    return convert(type, binary(op::remainder, convert(unsigned_type, value(any_of(integers), depth)), limit));
  }

  template <class Make> expression_id aggregate(type_id type, Make make) {
    const auto& whole = tree.types[type];
    if (!whole.holds_pointers && one_in(12)) return node(op::zero, type);
    const bool is_array = whole.kind == type_kind::array;
    std::vector<expression_id> items(is_array ? std::min(whole.length, 1 + below(5)) : whole.fields.count);
    for (int i = 0; i < std::ssize(items); ++i) items[i] = make(is_array ? whole.target : field_of(type, i).type);
    return with_arguments(node(op::aggregate, type, is_array ? make(whole.target) : expression_id{}), items);
  }

 private:
  std::uint64_t any_bits(type_id which) {
    const type& it = tree.types[which];
    if (it.kind == type_kind::boolean) return below(2);
    if (it.kind == type_kind::floating) return float_bits((below(65) - 32) / (one_in(4) ? 10.0 : 4.0), format_of(it));
    const std::uint64_t near = one_in(2)   ? 0
                               : one_in(2) ? std::uint64_t{1} << (any_of<int>({7, 15, 31, 32, 63}))
                                           : random_();
    return wrapped(near + below(7) - 2, it);
  }

  template <class Arm> expression_id choice(type_id type, int depth, Arm arm) {
    const expression_id condition = value(bool_type, depth - 1);
    const expression_id first = arm();
    return node(op::choose, type, condition, first, arm());
  }

  expression_id operation(type_id type, int depth) {
    if (type == bool_type && !one_in(6)) return condition(depth);
    if (tree.types[type].size < 4 || one_in(4)) {
      expression_id from = value(any_of(numbers), depth);
      const bool is_float = is(type_kind::floating, type_of(from));
      if (is_float && is(type_kind::integer, type)) from = convert(int_type, from);
      if (!is_float && is(type_kind::floating, type) && !one_in(8)) from = convert(signed_char_type, from);
      return convert(type, from);
    }
    const expression_id left = value(type, depth);
    if (one_in(10)) return node(is(type_kind::integer, type) && one_in(2) ? op::complement : op::negate, type, left);
    const op kind = is(type_kind::integer, type) ? any_of(integer_operators_) : integer_operators_[below(3)];
    return binary(kind, left, right_operand(kind, type, depth));
  }

  expression_id right_operand(op kind, type_id type, int depth) {
    if (kind == op::shift_left || kind == op::shift_right) return index_below(8 * tree.types[type].size, depth);
    if (kind != op::divide && kind != op::remainder) return value(type, depth);
    const expression_id size = binary(op::add, convert(type, index_below(9, depth)), 2);
    return one_in(3) ? node(op::negate, type, size) : size;
  }

  expression_id condition(int depth) {
    if (one_in(8)) return node(op::logical_not, bool_type, value(bool_type, depth));
    const bool is_logical = one_in(3);
    type_id type = is_logical ? bool_type : one_in(3) ? any_of(object_types) : any_of(integers);
    if (!is_logical && (!is_scalar(type) || tree.types[type].size < 4)) type = float_type;
    const op first = is_logical ? op::logical_and : op::equal;
    const op kind = op(static_cast<int>(first) + below(is_logical || is(type_kind::pointer, type) ? 2 : 6));
    const expression_id left = value(type, depth);
    return binary(kind, left, value(type, depth));
  }

  expression_id call_giving(type_id result, int depth) {
    std::vector<function_id> found;
    for (const function_id each : helpers) {
      if (tree.functions[each].result == result) found.push_back(each);
    }
    return found.empty() || calls_left <= 0 ? expression_id{} : call_of(any_of(found), depth);
  }

  /// Whether a place of type `from` is, holds or leads to one that will do as a `wanted`.
  [[nodiscard]] bool leads_to(type_id from, type_id wanted) const {
    const type& it = tree.types[from];
    if (from == wanted || with_const(from) == wanted) return true;
    if (it.kind == type_kind::pointer || it.role == record_role::window) return leads_to(it.target, wanted);
    if (it.kind == type_kind::array) return leads_to(tree.types.element_of(from), wanted);
    for (int i = 0; i < it.fields.count; ++i) {
      if (leads_to(with_const(field_of(from, i).type, is_const(from)), wanted)) return true;
    }
    return false;
  }

  /// Part of a variable or a constant, if any has one of this type.
  expression_id named_place(type_id wanted, int depth) {
    if (const expression_id table = any_of(constants); one_in(5) && leads_to(type_of(table), wanted)) {
      return part_of(tree.expressions.add(tree.expressions[table]), wanted, depth);
    }
    std::vector<std::size_t> roots;
    const auto type_at = [&](std::size_t i) {
      return with_const(tree.types.referred(tree.variables[scope[i].which].type), !scope[i].is_writable);
    };
    for (std::size_t i = 0; i < std::min(scope.size(), lasting); ++i) {
      if (leads_to(type_at(i), wanted)) roots.push_back(i);
    }
    if (roots.empty()) return {};
    const std::size_t root = any_of(roots);
    // For a scalar the flag is only a hint, which the lowering checks.
    variable& chosen = tree.variables[scope[root].which];
    if (!is_const(wanted) && (!is_scalar(chosen.type) || !one_in(3))) chosen.is_modified = true;
    const expression_id made = part_of(indexed(op::variable, type_at(root), scope[root].which), wanted, depth);
    last_root_ = root;
    return made;
  }

  expression_id part_of(expression_id whole, type_id wanted, int depth) {
    const type_id from = type_of(whole);
    if (plain(from) == plain(wanted)) return whole;
    const type& it = tree.types[from];
    const int inner = depth > 1 ? 1 : 0;
    if (it.role == record_role::window) return part_of(neighbour(whole, depth), wanted, depth);
    if (it.kind == type_kind::pointer) return part_of(node(op::dereference, it.target, load(whole)), wanted, depth);
    if (it.kind == type_kind::array) {
      const type_id element = tree.types.element_of(from);
      const expression_id index = depth > 0 ? index_below(it.length, inner) : constant(int_type, below(it.length));
      if (!one_in(4)) return part_of(node(op::element, element, whole, index), wanted, depth);
      const expression_id start = node(op::decay, tree.types.pointer_to(element), whole);
      return part_of(node(op::dereference, element, binary(op::add, start, index)), wanted, depth);
    }
    int index = below(it.fields.count);
    while (!leads_to(with_const(field_of(from, index).type, is_const(from)), wanted)) index = below(it.fields.count);
    return part_of(member(whole, index), wanted, depth);
  }

  expression_id neighbour(expression_id window, int depth) {
    const window_shape shape = tree.types[type_of(window)].window;
    std::vector<expression_id> arguments{window};
    const bool is_fixed = depth == 0 || !one_in(4);
    for (int axis = 0; axis < shape.rank; ++axis) {
      const int width = (2 * shape.radius[axis]) + 1;
      const expression_id place =
          is_fixed ? constant(int_type, below(width)) : convert(int_type, index_below(width, 0));
      arguments.push_back(binary(op::subtract, place, shape.radius[axis]));
    }
    return call(window_reader, arguments);
  }

  // The first three apply to floats too.
  const std::vector<op> integer_operators_{op::add,     op::subtract,  op::multiply,   op::add,
                                           op::divide,  op::remainder, op::shift_left, op::shift_right,
                                           op::bit_and, op::bit_or,    op::bit_xor};
  std::mt19937_64 random_;
  std::size_t last_root_ = 0;
};

}  // namespace sheen::generator::testing
