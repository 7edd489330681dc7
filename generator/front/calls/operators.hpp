// Chooses between the built-in operators and the program's own.
#pragma once

#include <sheen/generator/front/expressions/arithmetic.hpp>

namespace sheen::generator {

constexpr bool is_user_type(const reader& r, expression_id operand) {
  const type_kind kind = r.types[r.nodes[operand].type].kind;
  return kind == type_kind::record || kind == type_kind::enumeration;
}

/// Without a class among the operands, a function counts only if it names an operand's enumeration.
constexpr bool takes_enumeration(reader& r, callee& function, const operands& both, position where) {
  complete_callee(r, function, where);
  const type_id signature = function.traits.signature;
  for (int i = 0; i < both.size() && i < argument_count(r, signature); ++i) {
    const type_id parameter = bare_pattern(r, argument_at(r, signature, i));
    if (is_user_type(r, both[i]) && (parameter == plain(r.nodes[both[i]].type) || is_pattern(r, parameter)))
      return true;
  }
  return false;
}

/// An `==` that has a matching `!=` beside it is never rewritten.
constexpr bool has_inequality(reader& r, callee& equality, position where) {
  if (equality.word != "=="_n || (!equality.entity && !equality.owner)) return false;
  search s{"!="_n, 0, where};
  equality.is_friend ? search_friends(r, s, equality.owner)
  : equality.owner   ? search_class(r, s, equality.owner)
                     : search_members(r, s, r.host.entities[equality.entity].parent);
  for (const overload& next : s.functions) {
    if (next.function->is_template != equality.is_template) continue;
    complete_callee(r, equality, where);
    complete_callee(r, *next.function, where);
    const function_traits& other = next.function->traits;
    if (other.is_const == equality.traits.is_const &&
        have_same_parameters(r, other.signature, equality.traits.signature))
      return true;
  }
  return false;
}

/// Enters the members of the first operand and the functions of namespaces. Gives a class whose friends are unseen.
constexpr type_id enter_operators(reader& r, contest& among, name symbol, const operands& all, call_shape shape,
                                  position where) {
  if (is_record(r, r.nodes[all[0]].type)) {
    operands rest;
    for (int i = 1; i < all.size(); ++i) rest.push(all[i]);
    call_shape on_object = shape;
    on_object.object = all[0];
    on_object.counts_object = true;
    const meaning members = lookup_member(r, r.nodes[all[0]].type, symbol, 0, where);
    list<overload> functions;
    for (int i = 0; shape.is_rewritten && i < members.overloads.count; ++i) {
      const overload& next = r.known.overloads[members.overloads.first + i];
      if (!has_inequality(r, *next.function, where)) functions.push(next);
    }
    shape.is_rewritten ? among.enter(functions.begin(), functions.size(), rest, on_object)
                       : among.enter(members, rest, on_object);
  }
  if (among.has_perfect_match() || symbol == "="_n || symbol == "[]"_n || symbol == "->"_n) return no_type;

  type_id unseen{};
  among.enter_found(
      symbol, (2 * context_of(r, next_to_search(r.names, symbol), where)) + r.names->in_template, all, shape, [&] {
        search s{symbol, 0, where};
        if (const meaning visible = lookup(r, symbol, where, 0, false); visible.kind == meaning_kind::functions)
          add_meaning(r, s, visible);
        unseen = search_arguments(r, s, all);
        const bool has_class = is_record(r, r.nodes[all[0]].type) || is_record(r, r.nodes[all.back()].type);
        int kept = has_class && !shape.is_rewritten ? s.functions.size() : 0;
        for (int i = kept; i < s.functions.size(); ++i) {
          callee& function = *s.functions[i].function;
          if ((has_class || takes_enumeration(r, function, all, where)) &&
              !(shape.is_rewritten && has_inequality(r, function, where)))
            s.functions[kept++] = s.functions[i];
        }
        among.enter(s.functions.begin(), kept, all, shape);
        return !unseen;
      });
  return unseen;
}

/// Enters the best of the built-in operators, as a function that has no word.
constexpr void enter_built_in(reader& r, contest& among, name symbol, const operands& all) {
  const op kind = operation_of(symbol);
  const bool is_logical = kind >= op::logical_and || symbol == "!"_n;
  const bool modifies = is_assignment(symbol) || symbol == "++"_n || symbol == "--"_n;
  const bool is_unary_pointer = all.size() == 1 && (symbol == "&"_n || symbol == "*"_n);
  if (symbol == ","_n || symbol == "[]"_n || symbol == "->"_n || is_unary_pointer ||
      (modifies && is_user_type(r, all[0])))
    return;
  const bool compares_like =
      (kind >= op::equal || symbol == "<=>"_n) && built_in_type(r, all[0]) == built_in_type(r, all.back());
  list<type_id> parameters;
  for (const expression_id operand : all) {
    type_id type = built_in_type(r, operand);
    if (type == void_type) type = int_type;
    const bool is_kept =
        r.types[type].kind == type_kind::pointer || (compares_like && r.types[type].kind == type_kind::enumeration);
    if (!is_logical && !is_kept && !is_arithmetic(r, type)) return;
    if (kind >= op::remainder && kind <= op::bit_xor && !is_integral(r, type)) return;
    parameters.push(is_logical ? bool_type : is_kept || (modifies && parameters.empty()) ? type : promoted(r, type));
  }
  callee& function = new_callee(r);
  function.traits.signature = r.types.compound(type_kind::function, void_type, parameters);
  function.traits.required = all.size();
  among.enter(routine_of(r, function, here(r)), false, all, {});
}

/// None if the built-in operator is meant.
constexpr const candidate* choose_operator(reader& r, contest& among, name symbol, const operands& all,
                                           position where) {
  type_id unseen = enter_operators(r, among, symbol, all, {}, where);
  const op kind = all.size() == 2 ? operation_of(symbol) : op::none;
  const bool compares = (kind >= op::equal && kind <= op::greater_equal) || symbol == "<=>"_n;
  if (compares && !among.has_perfect_match()) {
    const name basis = kind == op::equal || kind == op::not_equal ? "=="_n : "<=>"_n;
    call_shape shape;
    shape.is_rewritten = true;
    if (basis != symbol) enter_operators(r, among, basis, all, shape, where);
    const int unreversed = among.size();
    shape.is_reversed = true;
    enter_operators(r, among, basis, operands_of(all[1], all[0]), shape, where);
    // GCC settles a tie with a reversed function as C++17 did.
    if (unreversed && !among.best()) among.keep_first(unreversed);
  }
  require_friends_seen(r, unseen, among, where);
  if (among.empty()) return nullptr;
  if (!among.has_perfect_match()) enter_built_in(r, among, symbol, all);
  const candidate& best = among.winner("operator");
  return best.target->source->word ? &best : nullptr;
}

constexpr expression_id call_operator(reader& r, routine& target, const operands& all, position where) {
  const name symbol = target.source->word;
  const bool is_ordered = symbol == "<<"_n || symbol == ">>"_n || symbol == "[]"_n || symbol == ","_n ||
                          symbol == "&&"_n || symbol == "||"_n;
  const int in_order = is_ordered ? all.size() : is_assignment(symbol) ? right_to_left : 0;
  if (!is_member(*target.source)) return call_routine(r, target, {}, all, in_order, where);
  operands rest;
  for (int i = 1; i < all.size(); ++i) rest.push(all[i]);
  return call_routine(r, target, all[0], rest, in_order, where);
}

constexpr expression_id literal_zero(reader& r, position where) {
  const expression_id made = make_constant(r, int_type, 0, where);
  r.nodes[made].index = 1;
  return made;
}

constexpr expression_id call_binary(reader& r, const candidate& best, name symbol, expression_id left,
                                    expression_id right, position where) {
  const expression_id result =
      call_operator(r, *best.target, best.is_reversed ? operands_of(right, left) : operands_of(left, right), where);
  if (!best.is_rewritten || symbol == "=="_n) return result;
  if (symbol == "!="_n) return built_in_unary(r, "!"_n, result, false, where);
  if (symbol == "<=>"_n && r.host.entities[r.types[r.nodes[result].type].entity].parent == library_namespace) {
    const expression_id order = materialize(r, result);
    const expression_id value = make_field(r, again(r, order), 0, where);
    // Negating leaves "unordered", the lowest value of a byte, as it is.
    return make_sequence(
        r, order,
        make_ordering(r, r.nodes[result].type,
                      convert_scalar(r, built_in_unary(r, "-"_n, value, false, where), signed_char_type)));
  }
  return best.is_reversed ? apply_binary(r, symbol, literal_zero(r, where), result, where)
                          : apply_binary(r, symbol, result, literal_zero(r, where), where);
}

constexpr expression_id assign_plainly(reader& r, expression_id place, expression_id from, position where) {
  const type_id type = r.nodes[place].type;
  if (is_const(type)) no_such_operator(where);
  require_usable(r, type, where);
  if (!is_place(r, from)) return make_store(r, op::assign, materialize(r, place), from, where);
  if (!r.nodes[place].has_effects) return make_store(r, op::assign, materialize(r, place), make_load(r, from), where);
  // The operator reads its argument only when the left side has been evaluated.
  const expression_id source = hold(r, from);
  const expression_id target = hold(r, place);
  return make_sequence(r, source,
                       make_sequence(r, target, make_store(r, op::assign, place, make_load(r, from), where)));
}

constexpr expression_id apply_binary(reader& r, name symbol, expression_id left, expression_id right, position where) {
  const type_id type = r.nodes[left].type;
  const type_kind a = r.types[type].kind;
  const type_kind b = r.types[r.nodes[right].type].kind;
  const bool may_overload =
      a == type_kind::record || b == type_kind::record || a == type_kind::enumeration || b == type_kind::enumeration;
  if (may_overload && (symbol != "="_n || a == type_kind::record)) {
    if (symbol == "="_n && !r.body.unevaluated && plain(r.nodes[right].type) == plain(type) &&
        copies_plainly(r, type, true))
      return assign_plainly(r, left, right, where);
    contest among(r, where);
    if (const candidate* best = choose_operator(r, among, symbol, operands_of(left, right), where))
      return call_binary(r, *best, symbol, left, right, where);
  }
  if (symbol == "="_n) {
    require_modifiable(r, left, where);
    return make_store(r, op::assign, left, initialize(r, type, right, initialization::copy), where);
  }
  const op kind = operation_of(symbol);
  if (kind != op::none)
    return is_assignment(symbol) ? built_in_update(r, op::update, kind, left, right, where)
                                 : built_in_binary(r, kind, left, right, where);
  if (symbol == "<=>"_n) return built_in_three_way(r, left, right, where);
  return make_sequence(r, type ? left : value_of(r, left), r.nodes[right].type ? right : value_of(r, right));
}

constexpr expression_id apply_unary(reader& r, name symbol, expression_id operand, bool is_postfix, position where) {
  if (is_user_type(r, operand)) {
    const operands all = operands_of(operand, is_postfix ? make_constant(r, int_type, 0, where) : expression_id{});
    contest among(r, where);
    if (const candidate* best = choose_operator(r, among, symbol, all, where))
      return call_operator(r, *best->target, all, where);
  }
  if (symbol == "->"_n) no_such_operator(where);
  return built_in_unary(r, symbol, operand, is_postfix, where);
}

/// `all` is the object and then the subscripts.
constexpr expression_id apply_subscript(reader& r, const operands& all, position where) {
  const type_id type = r.nodes[all[0]].type;
  if (is_record(r, type)) {
    // The commonest subscript of all needs no call.
    if (all.size() == 2 && is_library_class(r, type, "array"_n) && is_integral(r, r.nodes[all[1]].type))
      return recast(r, built_in_subscript(r, make_field(r, all[0], 0, where), all[1], where),
                    with_const(r.types.element_of(part_of(r, type, 0).type), is_const(type)), value_category::lvalue);
    contest among(r, where);
    enter_operators(r, among, "[]"_n, all, {}, where);
    if (!among.empty()) return call_operator(r, *among.winner("subscript operator").target, all, where);
  }
  if (all.size() != 2) no_such_operator(where);
  return built_in_subscript(r, all[0], all[1], where);
}

}  // namespace sheen::generator
