// Specifiers and declarators.
#pragma once

#include <sheen/generator/front/lookup/names.hpp>

namespace sheen::generator {

struct specifiers {
  type_id type;  ///< `auto` is pattern parameter 0, and a class template without arguments is its name.
  bool is_decltype_auto = false;
  bool is_const = false, is_volatile = false;
  bool is_constexpr = false, is_static = false, is_typedef = false;
};

constexpr bool is_type_keyword(name word) {
  switch (word) {
      // clang-format off
    case "int"_n: case "float"_n: case "double"_n: case "bool"_n: case "unsigned"_n: case "auto"_n: case "const"_n:
    case "long"_n: case "short"_n: case "char"_n: case "signed"_n: case "void"_n: case "char8_t"_n: case "char16_t"_n:
    case "char32_t"_n: case "wchar_t"_n: case "volatile"_n: case "typename"_n: case "struct"_n: case "class"_n:
    case "enum"_n: case "union"_n: case "__typeof__"_n: case "__int128"_n: case "__int128_t"_n:
    case "__uint128_t"_n: return true;
      // clang-format on
    default: return false;
  }
}

constexpr type_id placeholder_type(reader& r) { return r.types.derived(type_kind::parameter, no_type, 0); }

constexpr type_id reference_to(reader& r, type_id target, bool is_lvalue) {
  const type& facts = r.types[target];
  if (facts.kind == type_kind::no_value) ill_formed(here(r), "this is a reference to void");
  const bool is_reference = r.types.is_reference(target);
  return r.types.derived(is_lvalue || facts.kind == type_kind::lvalue_reference ? type_kind::lvalue_reference
                                                                                : type_kind::rvalue_reference,
                         is_reference ? facts.target : target);
}

/// The type that `decltype` gives an expression that is not a plain name.
constexpr type_id type_and_category(reader& r, expression_id value) {
  const expression& node = r.nodes[value];
  return node.category == value_category::value ? node.type
                                                : reference_to(r, node.type, node.category == value_category::lvalue);
}

constexpr bool mentions_pattern(reader& r, int first, int end) {
  if (!r.names || !r.names->in_template) return false;
  for (; first < end; ++first) {
    const scope* named =
        r.tokens[first].kind == token_kind::identifier ? find_local(r.names, r.tokens[first].word) : nullptr;
    if (named && is_pattern(r, named->type)) return true;
  }
  return false;
}

/// Reads an expression up to `end`, and sets the type that `decltype` would give it.
constexpr expression_id read_declared_expression(reader& r, int end, type_id& declared) {
  const int first = r.at;
  const expression_id value = read_expression(r);
  declared = type_and_category(r, value);
  // A name, or an access to a member, has the type that it was declared with.
  if (r.tokens[end - 1].kind != token_kind::identifier) return value;
  const name before = r.tokens[end - 2].word;
  const expression& node = r.nodes[value];
  const expression& stored =
      node.kind == op::dereference && r.nodes[node.a].kind == op::load ? r.nodes[r.nodes[node.a].a] : node;
  const bool is_access = before == "."_n || before == "->"_n;
  bool is_name = !is_access;
  for (int i = first; is_name && i < end - 1; i = after_nested(r, i))
    is_name = r.tokens[i].kind == token_kind::identifier || r.tokens[i].word == "::"_n || r.tokens[i].word == "<"_n;
  const scope* local = end == first + 1 ? find_local(r.names, r.tokens[first].word) : nullptr;
  if (local && local->kind == scope_kind::value) {
    declared = local->type;
  } else if (local && local->kind == scope_kind::value_pack) {
    declared = argument_at(r, local->type, r.pack_index);
  } else if (stored.kind == op::member &&
             (is_name || (is_access && r.tokens[first].word != "*"_n && stored.where == end - 1))) {
    declared = part_of(r, r.nodes[stored.a].type, stored.index).type;
  } else if (is_name || (is_access && node.kind == op::static_data)) {
    declared = node.type;
  }
  return value;
}

constexpr type_id read_decltype(reader& r) {
  advance(r);
  const int close = r.tokens[r.at].partner;
  type_id declared = non_deduced_type;
  if (!mentions_pattern(r, r.at, close)) {
    const without_calls quiet(r, true);
    const scoped_value angles(r.in_angles, false);
    expect(r, "("_n);
    read_declared_expression(r, close, declared);
    if (r.at != close) refuse_token(r);
  }
  move_to(r, close + 1);
  return declared;
}

/// The keywords of an arithmetic type, which come in any order.
struct type_keywords {
  type_id base{};
  int longs = 0;
  bool is_short = false, is_signed = false, is_unsigned = false;

  [[nodiscard]] constexpr bool any() const { return base || longs || is_short || is_signed || is_unsigned; }

  [[nodiscard]] constexpr type_id whole() const {
    if (base == char_type) return is_unsigned ? unsigned_char_type : is_signed ? signed_char_type : char_type;
    if (base == int128_type && is_unsigned) return unsigned_int128_type;
    if (base == double_type && longs) return long_double_type;
    if (base && base != int_type) return base;
    const type_id with_sign = is_short ? short_type : longs == 1 ? long_type : longs == 2 ? long_long_type : int_type;
    return is_unsigned ? type_id(with_sign + 2) : with_sign;
  }

  constexpr bool take(name word) {
    switch (word) {
      case "float"_n: return (base = float_type);
      case "int"_n: return (base = int_type);
      case "double"_n: return (base = double_type);
      case "bool"_n: return (base = bool_type);
      case "void"_n: return (base = void_type);
      case "char"_n: return (base = char_type);
      case "char8_t"_n: return (base = char8_type);
      case "char16_t"_n: return (base = char16_type);
      case "char32_t"_n: return (base = char32_type);
      case "wchar_t"_n: return (base = wide_char_type);
      case "__int128"_n:
      case "__int128_t"_n: return (base = int128_type);
      case "__uint128_t"_n: return (base = unsigned_int128_type);
      case "unsigned"_n: return (is_unsigned = true);
      case "signed"_n: return (is_signed = true);
      case "short"_n: return (is_short = true);
      case "long"_n: return ++longs;
      default: return false;
    }
  }
};

constexpr type_id with_volatile(reader& r, type_id type) {
  const auto& facts = r.types[type];
  if (facts.kind == type_kind::volatile_scalar || r.types.is_reference(type)) return type;
  if (facts.kind == type_kind::array) return r.types.array_of(with_volatile(r, r.types.element_of(type)), facts.length);
  return facts.kind == type_kind::unsupported ? type : r.types.volatile_of(type);
}

[[noreturn]] constexpr void refuse_unknown_name(reader& r, position where) {
  refuse(where, "Sheen cannot find a declaration of " + text_at(r, where),
         "a device has none of the names that the compiler itself provides, but for the built-in functions that the "
         "docs list");
}

/// The type that a name gives a declaration. A concept gives none, since `auto` follows.
constexpr type_id type_named(reader& r, const meaning& named) {
  if (named.kind == meaning_kind::type || named.kind == meaning_kind::dependent) return named.type;
  if (named.kind == meaning_kind::nothing) refuse_unknown_name(r, named.where);
  if (named.kind != meaning_kind::template_name) ill_formed(named.where, text_at(r, named.where) + " is not a type");
  return r.host.entities[named.entity].kind == entity_kind::concept_name
             ? no_type
             : r.types.derived(type_kind::template_name, no_type, named.entity);
}

/// Gives the type if this defines one. Otherwise its name follows.
constexpr type_id read_class_key(reader& r) {
  const name after =
      peek(r) == "class"_n || peek(r) == "struct"_n || peek(r) == "{"_n || peek(r) == ":"_n ? "{"_n : peek(r, 2);
  if (after == "{"_n || after == ":"_n || after == "final"_n || peek(r) == "alignas"_n || peek(r) == "__attribute__"_n)
    return read_local_type(r);
  if (after == ";"_n)
    refuse(here(r), "Sheen cannot follow a class that a function declares before it defines it", "define it here");
  advance(r);
  return no_type;
}

/// Reads a specifier that is a keyword other than those of arithmetic types. False if none is at the cursor.
constexpr bool read_keyword_specifier(reader& r, specifiers& made) {
  switch (r.word) {
    case "const"_n: made.is_const = true; break;
    case "auto"_n: {
      const scope* invented = r.names && r.names->in_template ? find_local(r.names, invented_name(here(r))) : nullptr;
      made.type = invented ? meaning_of_local(r, *invented, here(r)).type : placeholder_type(r);
      break;
    }
    case "constexpr"_n: made.is_constexpr = true; break;
    case "static"_n: made.is_static = true; break;
    case "typedef"_n: made.is_typedef = true; break;
    case "volatile"_n: made.is_volatile = true; break;
    case "inline"_n:
    case "virtual"_n:
    case "friend"_n:
    case "consteval"_n:
    case "constinit"_n:
    case "register"_n: break;
    case "extern"_n:
      // In the declaration of a function.
      if (r.body.unevaluated) {
        if (r.tokens[r.at + 1].kind == token_kind::string) advance(r);
        break;
      }
      [[fallthrough]];
    case "thread_local"_n:
      refuse(here(r), "a device has no variables that outlive a stage",
             "use a plain local variable, or a constexpr one");
    case "explicit"_n:
      if (peek(r) == "("_n) move_to(r, after_group(r.tokens, r.at + 1) - 1);
      break;
    case "struct"_n:
    case "class"_n:
    case "union"_n:
    case "enum"_n: made.type = read_class_key(r); return true;
    case "__typeof__"_n: made.type = r.types.referred(read_decltype(r)); return true;
    case "decltype"_n:
      if (peek(r) == "("_n && r.tokens[r.at + 2].word == "auto"_n) {
        made.is_decltype_auto = true;
        made.type = placeholder_type(r);
        move_to(r, after_group(r.tokens, r.at + 1) - 1);
        break;
      }
      [[fallthrough]];
    case "typename"_n: made.type = type_named(r, read_name(r)); return true;
    default: {
      const int before = r.at;
      skip_attributes(r);
      return r.at != before;
    }
  }
  advance(r);
  return true;
}

/// `known` is the type's name, if the caller has read it.
constexpr specifiers read_specifiers(reader& r, type_id known = no_type) {
  specifiers made{known};
  type_keywords keywords;
  for (;;) {
    if (r.tokens[r.at].kind != token_kind::keyword && r.word != "["_n) {
      if (made.type || keywords.any() || (!at_identifier(r) && r.word != "::"_n)) break;
      made.type = type_named(r, read_name(r));
    } else if (keywords.take(r.word)) {
      advance(r);
    } else if (!read_keyword_specifier(r, made)) {
      break;
    }
  }
  if (keywords.any()) made.type = keywords.whole();
  if (!made.type) refuse_token(r);
  if (made.is_volatile) made.type = with_volatile(r, made.type);
  if (made.is_const && !r.types.is_reference(made.type)) made.type = with_const(made.type);
  return made;
}

constexpr bool starts_member_pointer(const reader& r, int at) {
  const name next = r.tokens[at + 1].word;
  return r.tokens[at].kind == token_kind::identifier && (next == "::"_n || next == "<"_n) &&
         r.tokens[last_part(r.tokens, at)].word == "*"_n;
}

/// The `const` of a member function's type goes to its class.
constexpr type_id read_member_pointer_operator(reader& r, type_id member) {
  const type_id owner = plain(type_named(r, read_name(r)));
  expect(r, "::"_n);
  const bool is_function = r.types[member].kind == type_kind::function;
  return r.types.member_pointer_to(is_function ? plain(member) : member,
                                   with_const(owner, is_function && is_const(member)));
}

constexpr type_id read_pointer_operators(reader& r, type_id type) {
  for (;; advance(r)) {
    if (r.word == "&"_n || r.word == "&&"_n) {
      type = reference_to(r, type, r.word == "&"_n);
    } else if (r.word == "*"_n) {
      if (r.types.is_reference(type)) ill_formed(here(r), "this is a pointer to a reference");
      type = r.types.pointer_to(type);
    } else if (r.word == "const"_n) {
      type = with_const(type);
    } else if (r.word == "volatile"_n) {
      type = with_volatile(r, type);
    } else if (r.word == "__attribute__"_n) {
      skip_attributes(r);
      move_to(r, r.at - 1);
    } else if (starts_member_pointer(r, r.at)) {
      type = read_member_pointer_operator(r, type);
    } else if (r.word != "__restrict"_n && r.word != "__restrict__"_n) {
      return type;
    }
  }
}

constexpr type_id read_conversion_type(reader& r) { return read_pointer_operators(r, read_specifiers(r).type); }

constexpr int read_constant_index(reader& r) {
  const without_calls quiet(r, false);
  const scoped_value angles(r.in_angles, false);
  const position where = here(r);
  const std::uint64_t bits =
      r.nodes[evaluate_constant(r, initialize(r, long_type, read_conditional(r), initialization::copy), true)].bits;
  if (bits > pool_capacity)
    refuse(where, "an array on a device has at most " + decimal(pool_capacity) + " elements",
           "pass larger data as a sheen::array");
  return static_cast<int>(bits);
}

constexpr type_id read_declarator_suffixes(reader& r, type_id type, bool takes_parameters) {
  if (r.word == "("_n && takes_parameters) {
    type = read_parameter_types(r, type);
    if (accept(r, "const"_n)) type = with_const(type);
    if (r.word == "noexcept"_n && is_pattern(r, type))
      refuse(here(r), "Sheen cannot deduce from 'noexcept'", "take the function as a plain template parameter");
    if (accept(r, "noexcept"_n) && r.word == "("_n) skip_group(r);
    return type;
  }
  if (r.word != "["_n || peek(r) == "["_n) return type;
  const int close = r.tokens[r.at].partner;
  advance(r);
  list<type_id> bound;
  if (mentions_pattern(r, r.at, close)) bound.push(close == r.at + 1 ? read_name(r).type : non_deduced_type);
  const int length = r.at < close && bound.empty() ? read_constant_index(r) : 0;
  move_to(r, close + 1);
  const type_id element = read_declarator_suffixes(r, type, false);
  return bound.empty() ? r.types.array_of(element, length)
                       : with_const(r.types.compound(type_kind::sized_array, plain(element), bound), is_const(element));
}

struct declarator {
  type_id type;
  position name_at;
  name word;
};

// declarator: {"*" | "&" | "&&"} ["..."] ("(" declarator ")" | [name]) {"[" [bound] "]"}
constexpr declarator read_declarator(reader& r, type_id type, bool may_be_named) {
  if (!at_identifier(r) || peek(r) == "::"_n || peek(r) == "<"_n) type = read_pointer_operators(r, type);
  if (may_be_named) accept(r, "..."_n);
  const name inner = r.word == "("_n ? peek(r) : 0;
  if (inner == "*"_n || inner == "&"_n || inner == "&&"_n || (inner && starts_member_pointer(r, r.at + 1))) {
    const nesting level(r);
    const int open = r.at;
    skip_group(r);
    type = read_declarator_suffixes(r, type, true);
    const excursion trip(r);
    move_to(r, open + 1);
    const declarator made = read_declarator(r, type, may_be_named);
    expect(r, ")"_n);
    return made;
  }
  declarator made{type, {}, 0};
  if (may_be_named && at_identifier(r)) {
    made.name_at = here(r);
    made.word = r.word;
    advance(r);
  }
  if (r.word != "["_n && r.word != "__attribute__"_n) return made;
  skip_attributes(r);
  made.type = read_declarator_suffixes(r, type, false);
  skip_attributes(r);
  return made;
}

constexpr type_id read_type(reader& r) { return read_declarator(r, read_specifiers(r).type, false).type; }

/// Whether a type starts at the cursor. If it is a name, this reads it and sets `known`; otherwise the cursor stays.
constexpr bool starts_type(reader& r, type_id& known) {
  if (!at_identifier(r) && r.word != "::"_n && r.word != "decltype"_n) return is_type_keyword(r.word);
  if (r.word == "decltype"_n && r.tokens[r.at + 2].word == "auto"_n) return true;
  const name next = r.tokens[r.at + 1].word;
  if (next == "."_n || next == "->"_n || next == "new"_n || next == "delete"_n) return false;
  const scope* local = find_local(r.names, r.word);
  if (local && local->kind == scope_kind::value && next != "::"_n) return false;
  const cursor start = r;
  const meaning named = read_name(r);
  const bool is_concept =
      named.kind == meaning_kind::template_name && r.host.entities[named.entity].kind == entity_kind::concept_name;
  const bool is_class_template = named.kind == meaning_kind::template_name && !is_concept;
  if (named.kind == meaning_kind::type || is_class_template || (is_concept && r.word == "auto"_n)) {
    known = type_named(r, named);
    return true;
  }
  static_cast<cursor&>(r) = start;
  return false;
}

/// Tells `int(float)` from `int(3)`, with the cursor at the parenthesis.
constexpr bool holds_parameters(reader& r) {
  const excursion trip(r);
  advance(r);
  type_id known{};
  if (r.word == ")"_n) return true;
  if (!starts_type(r, known)) return false;
  read_specifiers(r, known);
  return r.word != "("_n && r.word != "{"_n;
}

/// Reads a type if one stands at the cursor and is followed by one of two closers. Otherwise the cursor stays.
constexpr type_id read_type_before(reader& r, name closer, name other_closer) {
  const cursor start = r;
  type_id known{};
  if (!starts_type(r, known)) return no_type;
  type_id type = read_specifiers(r, known).type;
  const name inner = r.word == "("_n ? peek(r) : 0;
  const name after = r.tokens[after_group(r.tokens, r.at)].word;
  const bool is_enclosed =
      (inner == "*"_n || inner == "&"_n || inner == "&&"_n || (inner && starts_member_pointer(r, r.at + 1))) &&
      (after == "("_n || after == "["_n);
  if (r.word != "("_n || is_enclosed) type = read_declarator(r, type, false).type;
  if (r.word == "("_n && closer == ">"_n && holds_parameters(r)) type = read_declarator_suffixes(r, type, true);
  if (r.word == closer || r.word == other_closer || (closer == ">"_n && (at_closing_angle(r) || r.word == "..."_n)))
    return type;
  static_cast<cursor&>(r) = start;
  return no_type;
}

constexpr type_id constant_argument(reader& r, expression_id value);

constexpr type_id read_template_argument(reader& r) {
  if (const type_id type = read_type_before(r, ">"_n, ","_n)) return type;
  if (r.names && r.names->in_template) {
    int end = end_of_element(r);
    if (r.tokens[end - 1].word == "..."_n) --end;
    if (mentions_pattern(r, r.at, end)) {
      if (end == r.at + 1) return read_name(r).type;
      skip_element(r);
      return non_deduced_type;
    }
  }
  const without_calls quiet(r, false);
  return constant_argument(r, read_conditional(r));
}

}  // namespace sheen::generator
