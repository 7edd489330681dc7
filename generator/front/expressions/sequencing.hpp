// C++ does not say when `x` is read in `x + advance(x)`, and the host compiler's choice depends on its optimiser. So
// an operand that reads what another one may change is refused. Calls alone keep the host compiler's usual order.
#pragma once

#include <sheen/generator/front/lookup/members.hpp>

namespace sheen::generator {

class sequencing_check {
 public:
  constexpr explicit sequencing_check(reader& r) : r_(r) {}

  constexpr void check(expression_id which) {
    const expression& node = r_.nodes[which];
    operands all;
    for (int i = node.in_order; i < node.arguments.count; ++i) all.push(operand_at(r_, which, i));
    if (node.b) all.push(node.a);
    if (node.b) all.push(node.b);
    if (node.b && (r_.types[node.type].kind == type_kind::pointer || has_negated_term(node.a))) check_changes(node);
    for (int i = 0; i < all.size(); ++i) {
      changes_.truncate(0);
      gather_changes(all[i]);
      for (int k = 0; k < all.size() && !changes_.empty(); ++k)
        if (k != i) check_reads(all[k]);
    }
  }

 private:
  /// A store to `place`, or a call that gets it. With no place, the call gets a pointer.
  struct change {
    expression_id place;
    function_id call;
  };

  /// GCC turns `-a + b` into `b - a`, and the like, even if both have effects.
  [[nodiscard]] constexpr bool has_negated_term(expression_id which) const {
    const expression& node = r_.nodes[which];
    if (node.kind == op::constant)
      return r_.types[node.type].is_signed && r_.types[node.type].size <= 8 &&
             (node.bits >> ((8 * r_.types[node.type].size) - 1) & 1);
    if (node.kind == op::negate || node.kind == op::complement ||
        (node.kind == op::subtract && r_.nodes[node.b].has_effects && node.type < half_type))
      return true;
    return node.kind >= op::convert && node.kind <= op::bit_xor &&
           (has_negated_term(node.a) || has_negated_term(node.b));
  }

  constexpr void check_changes(const expression& node) {
    changes_.truncate(0);
    gather_changes(node.a);
    const int first = changes_.size();
    gather_changes(node.b);
    for (int i = 0; i < first; ++i) {
      for (int k = first; k < changes_.size(); ++k) {
        const change& a = changes_[i];
        const change& b = changes_[k];
        list<function_id> seen;
        if (a.place && b.place ? !overlap(a.place, b.place) : a.place || b.place) continue;
        if (!a.call || may_store_to(a.call, a.place, seen))
          refuse(node.where, "both operands change the same object, and C++ does not say which comes first",
                 "put one of them in a statement of its own");
      }
    }
  }

  [[nodiscard]] constexpr bool can_store_through(type_id id) const {
    const type& facts = r_.types[id];
    if (facts.kind == type_kind::pointer) return !is_const(facts.target) || r_.types[facts.target].holds_pointers;
    for (int i = 0; facts.holds_pointers && i < facts.fields.count; ++i)
      if (can_store_through(r_.types.fields[facts.fields.first + i].type)) return true;
    return facts.kind == type_kind::array && can_store_through(facts.target);
  }

  constexpr void gather_changes(expression_id which) {
    const expression& node = r_.nodes[which];
    if (!node.has_effects) return;
    if (node.kind == op::assign || node.kind == op::update || node.kind == op::post_update) changes_.push({node.a, {}});
    for (int i = 0; i < node.arguments.count; ++i) {
      const expression_id argument = operand_at(r_, which, i);
      const expression& passed = r_.nodes[argument];
      gather_changes(argument);
      if (node.kind != op::call && node.kind != op::construct) continue;
      if (passed.category != value_category::value && !is_const(passed.type))
        changes_.push({argument, function_id(node.index)});
      if (can_store_through(passed.type)) changes_.push({{}, function_id(node.index)});
    }
    for (const expression_id operand : {node.a, node.b, node.c}) gather_changes(operand);
  }

  constexpr void check_reads(expression_id which) {
    if (!which) return;
    const expression& node = r_.nodes[which];
    for (int i = 0; i < changes_.size() && node.kind == op::load; ++i) {
      const change& next = changes_[i];
      if (!(next.place ? overlap(next.place, node.a) : is_reachable_by_pointer(node.a))) continue;
      list<function_id> seen;
      if (next.call && !may_store_to(next.call, node.a, seen)) continue;
      const bool is_named = r_.texts.token_at(node.where).kind == token_kind::identifier;
      refuse(node.where,
             "another part of this expression may change " + (is_named ? text_at(r_, node.where) : "this") +
                 ", and C++ does not say which comes first",
             "put the change in a statement of its own");
    }
    for (int i = 0; i < node.arguments.count; ++i) check_reads(operand_at(r_, which, i));
    for (const expression_id operand : {node.a, node.b, node.c}) check_reads(operand);
  }

  /// The steps from a place back to the variable or pointer that it is reached from.
  constexpr void route_of(expression_id place, operands& route) const {
    for (; place; place = r_.nodes[place].a) {
      const op kind = r_.nodes[place].kind;
      route.push(place);
      if (kind != op::member && kind != op::element && kind != op::dereference && kind != op::load) return;
    }
  }

  [[nodiscard]] constexpr bool overlap(expression_id first, expression_id second) const {
    operands a;
    operands b;
    route_of(first, a);
    route_of(second, b);
    if (r_.nodes[a.back()].kind != op::variable) return false;
    while (!a.empty() && !b.empty()) {
      const expression& x = r_.nodes[a.pop()];
      const expression& y = r_.nodes[b.pop()];
      const bool are_other_elements = r_.nodes[x.b].kind == op::constant && r_.nodes[y.b].kind == op::constant &&
                                      r_.nodes[x.b].bits != r_.nodes[y.b].bits;
      if (x.kind != y.kind || x.index != y.index || are_other_elements) return false;
    }
    for (const expression_id rest : a.empty() ? b : a)
      if (r_.nodes[rest].kind == op::load) return false;
    return true;
  }

  [[nodiscard]] constexpr bool is_reachable_by_pointer(expression_id place) const {
    while (r_.nodes[place].kind == op::member || r_.nodes[place].kind == op::element) place = r_.nodes[place].a;
    const expression& root = r_.nodes[place];
    return root.kind == op::variable ? r_.known.has_pointers_to[root.index]
                                     : root.kind == op::dereference && !is_const(root.type);
  }

  /// By the types and members that a function, and all that it calls, store to outside their own variables.
  constexpr bool may_store_to(function_id function, expression_id place, list<function_id>& seen) const {
    if (seen.contains(function)) return false;
    seen.push(function);
    const expression& read = r_.nodes[place];
    for (int i = r_.known.functions[function].stores; i != 0; i = r_.known.stores[i].next) {
      expression_id root = r_.known.stores[i].place;
      const expression& stored = r_.nodes[root];
      while (r_.nodes[root].kind == op::member || r_.nodes[root].kind == op::element) root = r_.nodes[root].a;
      if (r_.nodes[root].kind == op::variable && !r_.types.is_reference(r_.tree.variables[r_.nodes[root].index].type))
        continue;
      if (!is_scalar(r_, stored.type) || !is_scalar(r_, read.type)) return true;
      const bool are_other_members = stored.kind == op::member && read.kind == op::member && stored.index != read.index;
      if (plain(stored.type) == plain(read.type) && !are_other_members) return true;
    }
    for (int i = r_.known.functions[function].needs; i != 0; i = r_.known.needs[i].next)
      if (may_store_to(r_.known.needs[i].function, place, seen)) return true;
    return false;
  }

  reader& r_;
  list<change> changes_;
};

}  // namespace sheen::generator
