// A random stage and its helpers. Each function mixes what it sees into a trace, which goes into its result.
#pragma once

#include <cstring>
#include <vector>

#include "random_expressions.hpp"

namespace sheen::generator::testing {

class random_program : public random_expressions {
 public:
  /// Each function has about `size` statements.
  random_program(unsigned seed, int size) : random_expressions(seed), size_(size) {
    add_types();
    element = any_plain_type();
    result = any_plain_type();
    argument = any_plain_type();
    shape = {1 + below(3), {}, border(below(4))};
    for (int axis = 0; axis < shape.rank; ++axis) shape.radius[axis] = any_of<int>({0, 1, 1, 1, 2, 5});
    has_window = one_in(2);
    is_cropped = one_in(4);
    for (int i = below(4); i >= 0 && size > 3; --i) add_helper();

    index = record_of(std::vector<type_id>(shape.rank, int_type));
    tree.types[index].role = record_role::index;
    tree.types[index].length = shape.rank;
    has_index = one_in(2);
    std::vector<type_id> parameters{by_any_means(has_window ? window() : element), by_any_means(argument)};
    if (has_index) parameters.insert(parameters.begin(), index);
    stage = new_function(result, parameters);
    define(stage);
  }

  /// The stage takes an optional index, an element or a window, and an argument.
  function_id stage{};
  type_id index{}, element{}, argument{}, result{};
  window_shape shape{};
  bool has_index = false, has_window = false;
  bool is_cropped = false;  ///< The output may be smaller than the input.

 private:
  void add_types() {
    object_types = numbers;
    for (int i = 0; i < 3; ++i) object_types.push_back(any_composite());
    plain_types_ = object_types;
    for (int i = 0; i < 2; ++i) {
      const type_id table = array_of(any_of(plain_types_), 1 + below(5));
      const std::vector<std::byte> bytes = any_bytes(table, 1);
      constants.push_back(indexed(op::static_data, with_const(table), tree.data.size()));
      for (std::size_t at = 0; at < bytes.size(); at += 4) {
        std::memcpy(&tree.data[tree.data.add(0)], &bytes[at], std::min<std::size_t>(4, bytes.size() - at));
      }
    }
    for (int i = below(4); i > 0; --i) {
      pointees_.push_back(any_of(one_in(2) ? integers : object_types));
      object_types.insert(object_types.end(), 2, tree.types.pointer_to(with_const(pointees_.back(), one_in(3))));
      object_types.push_back(one_in(2) ? array_of(object_types.back(), 2) : record_of({object_types.back(), int_type}));
    }
  }

  type_id any_composite() {
    if (one_in(12)) return array_of(any_of(numbers), 70);
    const auto part = [&] {
      const type_id found = any_of(object_types);
      return leaves_of(found).size() <= 6 ? found : unsigned_char_type;
    };
    if (one_in(2)) return array_of(part(), 1 + below(5));
    std::vector<type_id> members(1 + below(4));
    for (type_id& each : members) each = part();
    return record_of(members, one_in(4));
  }

  type_id any_plain_type() {
    return one_in(2) ? any_of(plain_types_) : plain_types_[plain_types_.size() - 1 - below(3)];
  }
  type_id by_any_means(type_id type) { return one_in(2) ? type : reference_to(with_const(type)); }

  type_id window() {
    const type_id made = record_of({});
    type& it = tree.types[made];
    it.role = record_role::window;
    it.target = with_const(element);
    it.length = shape.rank;
    it.window = shape;
    it.size = it.alignment = sizeof(void*);
    it.holds_pointers = true;
    std::vector<type_id> parameters(1 + shape.rank, int_type);
    parameters[0] = reference_to(with_const(made));
    window_reader = new_function(reference_to(it.target), parameters);
    tree.functions[window_reader].built_in = intrinsic::window_read;
    tree.functions[window_reader].has_object = true;
    return made;
  }

  void add_helper() {
    std::vector<type_id> parameters;
    type_id type = any_of(object_types);
    for (int i = below(4); i >= 0; --i) {
      if (one_in(2)) type = any_of(object_types);
      parameters.push_back(one_in(2) ? reference_to(type) : by_any_means(type));
    }
    // A reference or a pointer can only be given back if one was taken.
    const bool gives_back = tree.types.is_reference(parameters[0]) || tree.types[parameters[0]].holds_pointers;
    const type_id given = gives_back && one_in(2) ? parameters[0]
                          : one_in(6)             ? void_type
                          : one_in(2)             ? any_of(integers)
                                                  : any_plain_type();
    const function_id made = new_function(given, parameters);
    define(made);
    helpers.push_back(made);
  }

  void define(function_id which) {
    function& it = tree.functions[current_ = which];
    const int first_expression = tree.expressions.size();
    scope.clear();
    for (int i = 0; i < it.parameters.count; ++i) scope.push_back({variable_id(it.parameters.first + i), true});
    tail = &it.body;
    calls_left = which == stage ? 12 : 3;
    statements_left_ = which == stage ? size_ : 1 + below(size_ / 2);
    trace_ = declare(unsigned_type, constant(unsigned_type, 1));
    tree.variables[trace_].is_modified = true;
    for (const type_id each : pointees_) add_variable(each, 0);
    for (int i = 0; i < 6 && which == stage; ++i) add_variable(object_types[object_types.size() - 1 - (i % 3)], 0);
    while (statements_left_ > 0) add_statement(3);
    for (int i = 0; i < (which == stage ? 3 : 1); ++i) {
      for (const visible& each : std::vector(scope)) mix(number_in(name(each.which)));
    }
    give();
    it.size = tree.expressions.size() - first_expression;
  }

  void add_variable(type_id type, int depth) {
    const bool is_reference = depth > 0 && one_in(4);
    if (is_reference) type = with_const(type, one_in(2));
    const expression_id initial = is_reference ? place(type, depth) : value(type, depth);
    scope.push_back({declare(is_reference ? reference_to(type) : type, initial), true});
  }

  void mix(expression_id seen) {
    const type_id type = type_of(seen);
    if (is(type_kind::floating, type)) {
      const function_id cast = new_function(type == float_type ? unsigned_type : unsigned_long_type, {type});
      tree.functions[cast].built_in = intrinsic::bit_cast;
      seen = call(cast, {seen});
    }
    if (tree.types[type].size == 8) seen = binary(op::remainder, convert(unsigned_long_type, seen), 4294967291);
    const expression_id mixed = binary(op::add, convert(unsigned_type, seen), binary(op::multiply, read(trace_), 31));
    emit(statement_kind::evaluate, node(op::assign, unsigned_type, name(trace_), mixed));
  }

  expression_id from_trace(type_id type) {
    if (!is_scalar(type)) return aggregate(type, [&](type_id part) { return from_trace(part); });
    return convert(type, binary(op::remainder, read(trace_), type == bool_type ? 2 : 65521 + below(3)));
  }

  void give() {
    const function& it = tree.functions[current_];
    const scoped_value only_parameters(lasting, it.parameters.count);
    if (tree.types.is_reference(it.result) || tree.types[it.result].holds_pointers) {
      const expression_id first = name(variable_id(it.parameters.first));
      const expression_id other = tree.types.is_reference(it.result) ? first : load(first);
      const bool is_plain = one_in(2) || !tree.types.is_reference(it.result) || !takes_only_references(it);
      emit(statement_kind::return_, is_plain ? other : place(tree.types.referred(it.result), 1));
    } else {
      emit(statement_kind::return_, it.result == void_type ? expression_id{} : from_trace(it.result));
    }
  }

  [[nodiscard]] bool takes_only_references(const function& it) const {
    for (int i = 0; i < it.parameters.count; ++i) {
      if (!tree.types.is_reference(tree.variables[it.parameters.first + i].type)) return false;
    }
    return true;
  }

  /// Fills a list of statements that is a scope.
  template <class Fill> void within(statement_id& head, Fill fill) {
    const scoped_value outer_tail(tail, &head);
    const std::size_t outer = scope.size();
    fill();
    scope.resize(outer);
  }

  void add_list(int depth, int exit_chance) {
    for (int i = below(3); i >= 0; --i) add_statement(depth);
    mix(number_in(name(any_of(scope).which)));
    if (!one_in(exit_chance)) return;
    if (can_break_ && one_in(2)) {
      emit(statement_kind::break_);
    } else if (can_continue_ && !one_in(3)) {
      emit(statement_kind::continue_);
    } else if (current_ != stage || one_in(3)) {
      give();
    }
  }

  void add_statement(int depth) {
    switch (below(--statements_left_ > 0 && depth > 0 ? 11 : 6)) {
      case 0: return add_variable(any_of(object_types), 2);
      case 1: return mix(number_in(name(any_of(scope).which)));
      case 2: return mix(value(any_of(numbers), 3));
      case 3: return add_call();
      case 6:
      case 7: {
        statement& made = emit(statement_kind::branch, value(bool_type, 2));
        within(made.body, [&] { add_list(depth - 1, 2); });
        if (one_in(2)) within(made.other, [&] { add_list(depth - 1, 4); });
        return;
      }
      case 8: return add_switch(depth - 1);
      case 9:
      case 10:
        return within(emit(statement_kind::block).body,
                      [&] { one_in(5) ? add_pointer_loop(depth - 1) : add_loop(depth - 1); });
      default: emit(statement_kind::evaluate, effect(2));
    }
  }

  void add_call() {
    if (helpers.empty()) return;
    const function_id callee = any_of(helpers);
    const type_id given = tree.functions[callee].result;
    if (given == void_type) return static_cast<void>(emit(statement_kind::evaluate, call_of(callee, 2)));
    scope.push_back({declare(given, call_of(callee, below(3))), true});
    mix(number_in(name(scope.back().which)));
  }

  void add_switch(int depth) {
    const scoped_value breaks(can_break_, true);
    const type_id type = any_of(integers);
    const expression_id selector = binary(op::subtract, convert(type, index_below(5, 1)), 1);
    within(emit(statement_kind::switch_, selector).body, [&] {
      const int start = below(5);
      const int otherwise = below(6);
      for (int i = 0, count = 1 + below(4); i < count; ++i) {
        emit(statement_kind::label, i == otherwise ? expression_id{} : constant(type, ((start + (2 * i)) % 5) - 1));
        if (!one_in(5)) within(emit(statement_kind::block).body, [&] { add_list(depth, 4); });
        if (one_in(2)) emit(statement_kind::break_);
      }
    });
  }

  template <class Start> void add_body(statement& loop, int depth, Start start) {
    const scoped_value breaks(can_break_, true);
    const scoped_value continues(can_continue_, true);
    within(loop.body, [&] {
      start();
      add_list(depth, 16);
    });
  }

  variable_id add_counter(type_id type, expression_id initial) {
    const variable_id made = declare(type, initial);
    tree.variables[made].is_modified = true;
    return made;
  }

  void add_loop(int depth) {
    const type_id type = any_of(integers);
    const variable_id counter = add_counter(type, one_in(3) ? convert(type, index_below(2, 1)) : constant(type, 0));
    scope.push_back({counter, false});
    const expression_id limit = one_in(2) ? constant(type, below(5)) : convert(type, index_below(5, 1));
    const expression_id test = binary(one_in(4) ? op::less_equal : op::less, read(counter), limit);
    const expression_id step = update(op::add, name(counter), constant(type, one_in(4) ? 2 : 1), type);
    if (one_in(5)) {
      add_body(emit(statement_kind::do_loop, node(op::sequence, bool_type, step, test)), depth, [] {});
      return;
    }
    const bool tests_inside = one_in(6);
    statement& made = emit(statement_kind::loop, tests_inside ? expression_id{} : test);
    made.step =
        one_in(6) ? node(op::sequence, void_type, step, node(op::sequence, int_type, effect(1), constant(int_type, 0)))
                  : step;
    add_body(made, depth, [&] {
      if (tests_inside) within(emit(statement_kind::branch, test).other, [&] { emit(statement_kind::break_); });
      if (one_in(4))
        within(emit(statement_kind::branch, value(bool_type, 1)).body, [&] { emit(statement_kind::evaluate, step); });
    });
  }

  /// As a range-for over an array.
  void add_pointer_loop(int depth) {
    const type_id range = with_const(any_of(object_types), one_in(2));
    if (!is(type_kind::array, range) || tree.types[range].length > 5) return add_loop(depth);
    const type_id item = tree.types.element_of(range);
    const type_id pointer = tree.types.pointer_to(item);
    const variable_id at = add_counter(pointer, node(op::decay, pointer, place(range, 1)));
    const variable_id end = declare(pointer, binary(op::add, read(at), index_below(tree.types[range].length + 1, 1)));
    statement& made = emit(statement_kind::loop, binary(one_in(2) ? op::not_equal : op::less, read(at), read(end)));
    made.step = update(op::add, name(at), constant(int_type, 1), pointer);
    add_body(made, depth, [&] {
      scope.push_back({declare(reference_to(item), node(op::dereference, item, read(at))), true});
      if (one_in(2)) mix(node(op::difference, long_type, read(at), read(end)));
    });
  }

  int size_;
  std::vector<type_id> plain_types_, pointees_;

  // Of the function being made.
  function_id current_{};
  variable_id trace_{};
  int statements_left_ = 0;
  bool can_break_ = false, can_continue_ = false;
};

}  // namespace sheen::generator::testing
