// The grammar of expressions.
#pragma once

#include <sheen/generator/front/built_ins/c_idioms.hpp>
#include <sheen/generator/front/built_ins/error_paths.hpp>
#include <sheen/generator/front/built_ins/memory_functions.hpp>
#include <sheen/generator/front/built_ins/printing.hpp>
#include <sheen/generator/front/calls/defaulted.hpp>
#include <sheen/generator/front/calls/view_adaptors.hpp>
#include <sheen/generator/front/expressions/conditional.hpp>
#include <sheen/generator/front/expressions/member_pointers.hpp>
#include <sheen/generator/front/expressions/vectors.hpp>
#include <sheen/generator/front/expressions/wide_integers.hpp>
#include <sheen/generator/front/types/sizes.hpp>

namespace sheen::generator {

/// How tightly a binary operator binds; 0 for any other token.
constexpr int precedence_of(name symbol) {
  switch (symbol) {
    case ";"_n:
    case ")"_n:
    case ","_n: return 0;
    case ".*"_n:
    case "->*"_n: return 12;
    case "*"_n:
    case "/"_n:
    case "%"_n: return 11;
    case "+"_n:
    case "-"_n: return 10;
    case "<<"_n:
    case ">>"_n: return 9;
    case "<=>"_n: return 8;
    case "<"_n:
    case ">"_n:
    case "<="_n:
    case ">="_n: return 7;
    case "=="_n:
    case "!="_n: return 6;
    case "&"_n: return 5;
    case "^"_n: return 4;
    case "|"_n: return 3;
    case "&&"_n: return 2;
    case "||"_n: return 1;
    default: return 0;
  }
}

constexpr void count_link(int& links, position where) {
  if (++links > chain_limit)
    refuse(where, "this expression chains more than " + decimal(chain_limit) + " operators",
           "split it into several statements");
}

// operands: [clause ["..."] {"," clause ["..."]} [","]] closer
constexpr void read_operands(reader& r, name closer, operands& to) {
  const nesting level(r);
  const scoped_value angles(r.in_angles, false);
  while (r.word != closer) {
    if (r.names->has_packs) {
      read_expanding(r, [&](bool) { to.push(read_initializer_clause(r)); });
    } else {
      to.push(read_initializer_clause(r));
    }
    if (!accept(r, ","_n)) break;
  }
  expect(r, closer);
}

// clause: assignment | "{" operands "}" | "." name ["="] clause
constexpr expression_id read_initializer_clause(reader& r) {
  if (r.word != "{"_n && r.word != "."_n) return read_assignment(r);
  const position where = here(r);
  if (accept(r, "."_n)) {
    const nesting level(r);
    const name member = r.word;
    advance(r);
    accept(r, "="_n);
    const expression_id made = make(r, designated, no_type, where, read_initializer_clause(r));
    r.nodes[made].bits = member;
    return made;
  }
  advance(r);
  operands values;
  read_operands(r, "}"_n, values);
  const expression_id made = make(r, braced_list, no_type, where);
  set_operands(r, made, values);
  return made;
}

/// The "..." of a fold in the parentheses at the cursor, or 0.
constexpr int find_fold(const reader& r) {
  for (int at = r.at + 1, close = r.tokens[r.at].partner; at < close; at = after_nested(r, at)) {
    const name before = r.tokens[at - 1].word;
    if (r.tokens[at].word == "..."_n &&
        (at == r.at + 1 || before == ","_n || precedence_of(before) || is_assignment(before)))
      return at;
  }
  return 0;
}

// fold: "(" [cast operator] "..." [operator cast] ")"
constexpr expression_id read_fold(reader& r, int dots) {
  const int open = r.at;
  const int close = r.tokens[open].partner;
  const position where{dots};
  const name symbol = r.tokens[dots == open + 1 ? dots + 1 : dots - 1].word;
  operands values;
  bool from_right = false;
  for (const bool is_left : {true, false}) {
    const int first = is_left ? open + 1 : dots + 2;
    const int end = is_left ? dots - 1 : close;
    if (first >= end) continue;
    const int length = expansion_length(r, first, end);
    const scoped_value outer(r.pack_index);
    from_right |= is_left && length >= 0;
    for (int i = 0; i < (length < 0 ? 1 : length); ++i) {
      if (length >= 0) r.pack_index = i;
      move_to(r, first);
      values.push(read_cast(r));
      if (r.at != end) refuse_token(r);
    }
  }
  move_to(r, close + 1);
  if (values.empty())
    return symbol == ","_n ? make_void(r, where) : make_constant(r, bool_type, symbol == "&&"_n, where);
  expression_id result = from_right ? values.back() : values[0];
  for (int i = 1, links = 0; i < values.size(); ++i) {
    count_link(links, where);
    result = from_right ? apply_binary(r, symbol, values[values.size() - 1 - i], result, where)
                        : apply_binary(r, symbol, result, values[i], where);
  }
  return result;
}

constexpr expression_id read_parenthesized(reader& r) {
  const scoped_value angles(r.in_angles, false);
  if (const int dots = r.names->has_packs ? find_fold(r) : 0) return read_fold(r, dots);
  if (const expression_id check = r.tokens[r.tokens[r.at].partner - 1].partner ? read_assertion(r) : expression_id{})
    return check;
  advance(r);
  const expression_id inner = read_expression(r);
  expect(r, ")"_n);
  if (r.nodes[inner].kind == overload_set) r.known.meanings[r.nodes[inner].index].searches_arguments = false;
  return inner;
}

/// The type in the parentheses at the cursor, which are then passed. None if they hold something else.
constexpr type_id read_type_in_parentheses(reader& r) {
  const token& first = r.tokens[r.at + 1];
  const name last = r.tokens[r.tokens[r.at].partner - 1].word;
  if (first.kind == token_kind::number || first.word == "("_n || last == "..."_n) return no_type;
  const int open = r.at;
  const scoped_value angles(r.in_angles, false);
  if (r.names->has_packs && find_fold(r)) return no_type;
  advance(r);
  const type_id type = read_type_before(r, ")"_n, ")"_n);
  type ? advance(r) : move_to(r, open);
  return type;
}

// size: ("sizeof" | "alignof") ("(" type ")" | cast) | "sizeof" "..." "(" pack ")"
constexpr expression_id read_size(reader& r) {
  const position where = here(r);
  const bool is_alignment = r.word == "alignof"_n;
  advance(r);
  if (accept(r, "..."_n)) {
    const scope* pack = find_local(r.names, peek(r));
    if (!pack) refuse_token(r);
    skip_group(r);
    return make_constant(r, unsigned_long_type, pack_length(r, *pack), where);
  }
  const without_calls quiet(r, true);
  const int start = r.at;
  type_id type = r.word == "("_n ? read_type_in_parentheses(r) : no_type;
  if (!type) {
    move_to(r, start);
    type = r.nodes[read_cast(r)].type;
  }
  type = r.types.referred(type);
  const auto& facts = r.types[type];
  if (facts.kind == type_kind::unsupported) require_usable(r, type, where);
  if (!type || facts.kind > type_kind::volatile_scalar) ill_formed(where, "this has no size");
  const host_layout layout = layout_on_host(r, type);
  if (!layout.size)
    refuse(where, "Sheen cannot tell the size that this lambda has on the host",
           "list the lambda's captures by name, and measure the lambda itself");
  return make_constant(r, unsigned_long_type, is_alignment ? layout.alignment : layout.size, where);
}

constexpr expression_id read_named_primary(reader& r) {
  const position where = here(r);
  const name next = r.tokens[r.at + 1].word;
  const scope* nearest = next_to_search(r.names, r.word);
  if (nearest && nearest->word && nearest->kind == scope_kind::value && next != "::"_n) {
    advance(r);
    return use_local(r, nearest->value, where);
  }
  const scope* local = next == "::"_n ? nullptr : find_local(nearest, r.word);
  if (const expression_id idiom = local || next == "::"_n ? expression_id{} : read_c_idiom(r)) return idiom;
  const meaning named = read_name(r);
  const bool is_type =
      named.kind == meaning_kind::type || (named.kind == meaning_kind::template_name && !named.template_arguments);
  return is_type ? read_functional_cast(r, type_named(r, named), where) : expression_of(r, named, {});
}

[[noreturn]] constexpr void refuse_heap(position where) {
  refuse(where, "a device has no heap to allocate from", "use a local variable, a std::array or a std::inplace_vector");
}

// new: "new" "(" pointer ")" type [initializer]
constexpr expression_id read_new(reader& r) {
  const position where = here(r);
  advance(r);
  operands place;
  if (accept(r, "("_n)) read_operands(r, ")"_n, place);
  if (place.size() != 1 || r.types[decayed(r, r.nodes[place[0]].type)].kind != type_kind::pointer) refuse_heap(where);
  const type_id type = plain(read_pointer_operators(r, read_specifiers(r).type));
  initializer given;
  given.where = where;
  if (r.word == "("_n || r.word == "{"_n) read_initializer(r, given);
  require_usable(r, type, where);
  const expression_id object = make_dereference(r, reinterpret(r, r.types.pointer_to(type), place[0], where), where);
  const expression_id made = make_store(r, op::initialize, object, initialize_with(r, type, given), where);
  r.body.stores = r.known.stores.add({object, r.body.stores});
  return make_address(r, op::address, made, type, where);
}

constexpr expression_id read_keyword_primary(reader& r) {
  const position where = here(r);
  const name word = r.word;
  switch (word) {
    case "true"_n:
    case "false"_n: advance(r); return make_constant(r, bool_type, word == "true"_n, where);
    case "nullptr"_n: advance(r); return make(r, op::zero, null_pointer_type, where);
    case "this"_n: {
      const expression_id object = implicit_object(r, where);
      if (!object) refuse_token(r);
      advance(r);
      return make_address(r, op::address, object, r.nodes[object].type, where);
    }
    case "const_cast"_n:
    case "reinterpret_cast"_n:
    case "static_cast"_n: return read_named_cast(r);
    case "requires"_n: return read_requires_expression(r);
    case "operator"_n:
    case "decltype"_n:
    case "typename"_n: return read_named_primary(r);
    case "throw"_n: return read_throw(r);
    case "new"_n: return read_new(r);
    case "delete"_n: refuse_heap(where);
    case "dynamic_cast"_n:
    case "typeid"_n:
      refuse(where, "a device has no run-time type information", "use a template, or a switch on an enumeration");
    default: break;
  }
  type_keywords keywords;
  if (word != "auto"_n && !keywords.take(word)) refuse_token(r);
  advance(r);
  return read_functional_cast(r, word == "auto"_n ? placeholder_type(r) : keywords.whole(), where);
}

constexpr expression_id read_call(reader& r, expression_id target) {
  const position where = here(r);
  const expression& node = r.nodes[target];
  if (node.kind == overload_set && !r.body.unevaluated && reports_error(r, r.known.meanings[node.index], r.at)) {
    skip_group(r);
    return make_error(r, node.where);
  }
  advance(r);
  operands arguments;
  read_operands(r, ")"_n, arguments);
  if (node.kind == overload_set && is_memory_function(r, r.known.meanings[node.index], arguments))
    return call_memory_function(r, r.known.meanings[node.index].word, arguments, node.where);
  if (node.kind == overload_set && is_print(r, r.known.meanings[node.index]))
    return call_print(r, arguments, node.where);
  if (node.kind != overload_set) prepare_for_view(r, target, arguments, where);
  return call_value(r, target, arguments, where);
}

// postfix: primary {"(" operands ")" | "[" operands "]" | member-access | "++" | "--"}
constexpr expression_id read_postfixes(reader& r, expression_id value) {
  for (int links = 0;; count_link(links, here(r))) {
    switch (r.word) {
      case "."_n:
      case "->"_n: value = read_member_access(r, value); break;
      case "("_n: value = read_call(r, value); break;
      case "["_n: {
        if (peek(r) == "["_n) return value;
        const position where = here(r);
        operands all = operands_of(value);
        advance(r);
        read_operands(r, "]"_n, all);
        value = apply_subscript(r, all, where);
        break;
      }
      case "++"_n:
      case "--"_n:
        value = apply_unary(r, r.word, value, true, here(r));
        advance(r);
        break;
      default: return value;
    }
  }
}

constexpr expression_id read_punctuated(reader& r) {
  const nesting level(r);
  const position where = here(r);
  const name symbol = r.word;
  switch (symbol) {
    case "("_n:
      if (const type_id type = read_type_in_parentheses(r)) {
        if (r.word != "{"_n) return explicit_cast(r, type, read_cast(r), false, where);
        return read_postfixes(r, read_functional_cast(r, type, where));
      }
      return read_postfixes(r, read_parenthesized(r));
    case "["_n: return read_postfixes(r, read_lambda(r));
    case "::"_n:
      if (peek(r) != "new"_n && peek(r) != "delete"_n) return read_postfixes(r, read_named_primary(r));
      advance(r);
      return read_keyword_primary(r);
      // clang-format off
    case "-"_n: case "+"_n: case "!"_n: case "~"_n: case "*"_n: case "&"_n: case "++"_n: case "--"_n:
      // clang-format on
      advance(r);
      if (const expression_id pointer = symbol == "&"_n ? read_member_pointer(r) : expression_id{}) return pointer;
      return apply_unary(r, symbol, read_cast(r), false, where);
    default: refuse_token(r);
  }
}

// cast: "(" type ")" cast | unary-operator cast | size | postfix
constexpr expression_id read_cast(reader& r) {
  switch (r.tokens[r.at].kind) {
    case token_kind::identifier: return read_postfixes(r, read_named_primary(r));
    case token_kind::number:
    case token_kind::character: return read_postfixes(r, read_literal(r));
    case token_kind::string: return read_postfixes(r, read_string(r));
    case token_kind::keyword: {
      const nesting level(r);
      return r.word == "sizeof"_n || r.word == "alignof"_n ? read_size(r) : read_postfixes(r, read_keyword_primary(r));
    }
    default: return read_punctuated(r);
  }
}

// binary: cast {operator binary}, for the operators of precedence `weakest` and up
constexpr expression_id read_binary(reader& r, int weakest) {
  expression_id left = read_cast(r);
  for (int links = 0;;) {
    const name symbol = r.word;
    const int precedence = precedence_of(symbol);
    if (precedence < weakest || (r.in_angles && (symbol == ">"_n || symbol == ">>"_n))) return left;
    const position where = here(r);
    count_link(links, where);
    advance(r);
    if (symbol == "|"_n) {
      const scoped_value piped(r.body.piped, left);
      const scoped_value after(r.body.after_pipe, r.at);
      left = apply_binary(r, symbol, left, read_binary(r, precedence + 1), where);
    } else if (precedence < 12) {
      left = apply_binary(r, symbol, left, read_binary(r, precedence + 1), where);
    } else {
      if (symbol == "->*"_n) left = built_in_unary(r, "*"_n, left, false, where);
      left = apply_member_pointer(r, left, read_cast(r), where);
    }
  }
}

constexpr expression_id read_arms(reader& r, expression_id test) {
  const nesting level(r);
  const position where = here(r);
  advance(r);
  const bool in_angles = std::exchange(r.in_angles, false);
  const expression_id first = read_expression(r);
  r.in_angles = in_angles;
  expect(r, ":"_n);
  if (r.types[r.nodes[test].type].kind == type_kind::vector)
    return select_lanes(r, test, first, read_assignment(r), where);
  return make_conditional(r, make_condition(r, test), first, read_assignment(r), where);
}

// conditional: binary ["?" expression ":" assignment]
constexpr expression_id read_conditional(reader& r) {
  const expression_id value = read_binary(r, 1);
  return r.word == "?"_n ? read_arms(r, value) : value;
}

// assignment: conditional | binary assignment-operator clause
constexpr expression_id read_assignment(reader& r) {
  const expression_id left = read_binary(r, 1);
  const name symbol = r.word;
  if (symbol == "?"_n) return read_arms(r, left);
  if (!is_assignment(symbol)) return left;
  const nesting level(r);
  const position where = here(r);
  advance(r);
  return apply_binary(r, symbol, left, read_initializer_clause(r), where);
}

// expression: assignment {"," assignment}
constexpr expression_id read_expression(reader& r) {
  expression_id left = read_assignment(r);
  for (int links = 0; r.word == ","_n;) {
    const position where = here(r);
    count_link(links, where);
    advance(r);
    left = apply_binary(r, ","_n, left, read_assignment(r), where);
  }
  return left;
}

}  // namespace sheen::generator
