// Makes the tree by hand, as the front end would.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <sheen/generator/front/tree/folding.hpp>

namespace sheen::generator::testing {

/// Nodes take their positions in turn from this many tokens of the main file.
inline constexpr int token_count = 5;

/// A scalar in an object.
struct leaf {
  type_id type;
  int offset;
};

class ir_builder {
 public:
  [[nodiscard]] bool is(type_kind kind, type_id which) const { return tree.types[which].kind == kind; }
  [[nodiscard]] bool is_scalar(type_id which) const {
    return tree.types[which].role == record_role::window ||
           (!is(type_kind::record, which) && !is(type_kind::array, which));
  }
  [[nodiscard]] type_id type_of(expression_id which) const { return tree.expressions[which].type; }
  [[nodiscard]] const field& field_of(type_id record, int index) const {
    return tree.types.fields[tree.types[record].fields.first + index];
  }

  type_id array_of(type_id element, int length) {
    const type_id made = tree.types.array_of(element, length);
    tree.types[made].size = tree.types[element].size * length;
    tree.types[made].alignment = tree.types[element].alignment;
    tree.types[made].holds_pointers = tree.types[element].holds_pointers;
    return made;
  }

  type_id record_of(const std::vector<type_id>& members, bool is_packed = false) {
    const type_id made = tree.types.add(type_kind::record);
    type& whole = tree.types[made];
    const auto round_up = [](int size, int alignment) { return (size + alignment - 1) / alignment * alignment; };
    whole.fields = {tree.types.fields.size(), static_cast<int>(members.size())};
    whole.alignment = 1;
    for (const type_id each : members) {
      const type& member = tree.types[each];
      const int alignment = is_packed ? 1 : member.alignment;
      whole.size = round_up(whole.size, alignment);
      tree.types.fields.add({each, whole.size, ""});
      whole.size += member.size;
      whole.alignment = std::max(whole.alignment, alignment);
      whole.holds_pointers = whole.holds_pointers || member.holds_pointers;
    }
    whole.size = round_up(std::max(whole.size, 1), whole.alignment);
    return made;
  }

  type_id reference_to(type_id target) { return tree.types.derived(type_kind::lvalue_reference, target); }

  [[nodiscard]] std::vector<leaf> leaves_of(type_id whole) const {
    std::vector<leaf> found;
    add_leaves(found, whole, 0);
    return found;
  }

  position next_position() { return position(1 + (++positions_ / 3 % token_count)); }

  expression_id node(op kind, type_id type, expression_id a = {}, expression_id b = {}, expression_id c = {}) {
    const bool stores = kind == op::assign || kind == op::update || kind == op::post_update;
    const bool is_place = kind <= op::update || ((kind == op::choose || kind == op::sequence) && this->is_place(b));
    expression made{};
    made.kind = kind;
    made.category = is_place ? value_category::lvalue : value_category::value;
    made.has_effects = stores || has_effects(a) || has_effects(b) || has_effects(c);
    made.type = is_place ? type : plain(type);
    made.where = next_position();
    made.a = a;
    made.b = b;
    made.c = c;
    return tree.expressions.add(made);
  }

  expression_id indexed(op kind, type_id type, int index, expression_id a = {}) {
    const expression_id made = node(kind, type, a);
    tree.expressions[made].index = index;
    return made;
  }

  expression_id with_arguments(expression_id to, const std::vector<expression_id>& items) {
    expression& it = tree.expressions[to];
    it.arguments = {tree.arguments.size(), static_cast<int>(items.size())};
    for (const expression_id each : items) {
      tree.arguments.add(each);
      const bool may_be_written =
          (is_place(each) && !is_const(type_of(each))) || tree.types[type_of(each)].holds_pointers;
      it.has_effects = it.has_effects || has_effects(each) || (it.kind != op::aggregate && may_be_written);
    }
    return to;
  }

  expression_id constant(type_id type, std::int64_t number) {
    const expression_id made = node(op::constant, type);
    tree.expressions[made].bits =
        fold_conversion(tree.types, static_cast<std::uint64_t>(number), tree.types[long_type], tree.types[type]).bits;
    return made;
  }

  expression_id name(variable_id which) {
    return indexed(op::variable, tree.types.referred(tree.variables[which].type), which);
  }
  expression_id load(expression_id place) { return node(op::load, type_of(place), place); }
  expression_id read(variable_id which) { return load(name(which)); }
  expression_id convert(type_id to, expression_id from) {
    return type_of(from) == to ? from : node(op::convert, to, from);
  }

  expression_id member(expression_id whole, int index) {
    return indexed(op::member, with_const(field_of(type_of(whole), index).type, is_const(type_of(whole))), index,
                   whole);
  }

  expression_id binary(op kind, expression_id a, expression_id b) {
    return node(kind, kind >= op::equal ? bool_type : type_of(a), a, b);
  }
  expression_id binary(op kind, expression_id a, std::int64_t b) { return binary(kind, a, constant(type_of(a), b)); }

  expression_id update(op kind, expression_id place, expression_id operand, type_id working, op form = op::update) {
    const expression_id made = node(form, type_of(place), place, operand);
    tree.expressions[made].arithmetic = kind;
    tree.expressions[made].working = working;
    return made;
  }

  expression_id call(function_id callee, const std::vector<expression_id>& arguments) {
    const type_id result = tree.functions[callee].result;
    const expression_id made = with_arguments(indexed(op::call, tree.types.referred(result), callee), arguments);
    if (tree.types.is_reference(result)) {
      tree.expressions[made].category = value_category::lvalue;
      tree.expressions[made].type = tree.types.referred(result);
    }
    return made;
  }

  variable_id new_variable(type_id type) { return tree.variables.add({type, next_position(), false, {}}); }

  function_id new_function(type_id result, const std::vector<type_id>& parameters) {
    function made{};
    made.where = next_position();
    made.result = result;
    made.parameters = {tree.variables.size(), static_cast<int>(parameters.size())};
    for (const type_id each : parameters) new_variable(each);
    return tree.functions.add(made);
  }

  /// Appends to the list that `tail` is the end of.
  statement& emit(statement_kind kind, expression_id value = {}) {
    statement& made = tree.statements[*tail = tree.statements.add({kind, next_position(), value, {}, {}, {}, {}, {}})];
    tail = &made.next;
    return made;
  }

  variable_id declare(type_id type, expression_id initial) {
    return emit(statement_kind::declare, initial).variable = new_variable(type);
  }

  program tree;
  statement_id* tail = nullptr;

 private:
  [[nodiscard]] bool is_place(expression_id which) const {
    return tree.expressions[which].category != value_category::value;
  }
  [[nodiscard]] bool has_effects(expression_id which) const { return tree.expressions[which].has_effects; }

  void add_leaves(std::vector<leaf>& found, type_id which, int offset) const {
    const type& it = tree.types[which];
    if (is_scalar(which)) found.push_back({plain(which), offset});
    for (int i = 0; i < it.fields.count; ++i)
      add_leaves(found, field_of(which, i).type, offset + field_of(which, i).offset);
    for (int i = 0; it.kind == type_kind::array && i < it.length; ++i) {
      add_leaves(found, it.target, offset + (i * tree.types[it.target].size));
    }
  }

  int positions_ = 0;
};

}  // namespace sheen::generator::testing
