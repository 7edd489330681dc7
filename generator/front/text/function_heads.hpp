// Finds the parts of a function's declaration, and reads its parameters.
#pragma once

#include <sheen/generator/front/types/type_names.hpp>

namespace sheen::generator {

[[noreturn]] constexpr void refuse_handler(position where) {
  refuse(where, "a device cannot catch exceptions",
         "return a value that says what went wrong, such as a std::expected");
}

/// Reads from the end of the parameters to the body.
constexpr void read_head_tail(reader& r, function_head& head, function_traits& traits) {
  for (bool in_type = false; r.word && r.word != ";"_n && !closes_bracket(r.word);) {
    switch (r.word) {
      case "{"_n: head.body = here(r); return;
      case "const"_n: traits.is_const |= !in_type; break;
      case "mutable"_n: traits.is_const = false; break;
      case "static"_n: traits.has_object = false; break;
      case "&"_n: traits.lvalues_only |= !in_type; break;
      case "&&"_n: traits.rvalues_only |= !in_type; break;
      case "default"_n: traits.is_defaulted = true; break;
      case "delete"_n: traits.is_deleted = true; break;
      case "try"_n: refuse_handler(here(r));
      case "->"_n:
        if (!in_type) head.trailing_result = position(here(r) + 1);
        in_type = true;
        break;
      case "requires"_n:
        head.trailing_requires = here(r);
        move_to(r, after_requires_clause(r.tokens, r.at));
        continue;
      case ":"_n:
        head.initializers = here(r);
        head.body = position(entry_at(r, here(r)).body);
        return;
      default:
        if (!head.contracts && starts_contract(r.tokens, r.at)) head.contracts = here(r);
    }
    skip_group(r);
  }
}

/// The cursor is at the "[".
constexpr void read_lambda_head(reader& r, function_head& head, function_traits& traits) {
  head.name_at = here(r);
  traits.has_object = traits.is_const = true;
  skip_group(r);
  if (r.word == "<"_n) {
    head.headers[head.header_count++] = here(r);
    move_to(r, after_header(r, r.at));
    if (r.word == "requires"_n) move_to(r, after_requires_clause(r.tokens, r.at));
  }
  skip_attributes(r);
  if (r.word == "("_n) {
    head.parameters = here(r);
    skip_group(r);
  }
  read_head_tail(r, head, traits);
  if (!head.body) refuse_token(r);
}

/// Sets what the text says of `traits`, but for the parameters.
constexpr function_head read_head(reader& r, position name_at, function_traits& traits) {
  function_head head{};
  const excursion trip(r, name_at, nullptr);
  if (r.word == "["_n) {
    read_lambda_head(r, head, traits);
    return head;
  }
  head.name_at = name_at;
  move_to(r, entry_at(r, name_at).first);
  read_headers(r, head);
  head.specifiers = here(r);
  for (; r.word && r.at < name_at; skip_group(r)) {
    if (r.word == "static"_n || r.word == "friend"_n) traits.has_object = false;
    if (r.word == "explicit"_n && peek(r) == "("_n) head.explicit_condition = position(here(r) + 1);
    traits.is_explicit |= r.word == "explicit"_n;
  }
  move_to(r, name_at);
  int after_name = r.at + 1 + (r.word == "~"_n);
  if (r.word == "operator"_n) operator_name(r.tokens, r.at, after_name);
  for (move_to(r, after_name); r.word != "("_n || r.tokens[r.at - 1].word == "decltype"_n;) {
    if (!r.word || r.word == ";"_n || r.word == "{"_n)
      refuse(name_at, "Sheen cannot find this function's parameters", "declare it with a parameter list");
    move_to(r, r.word == "<"_n ? after_header(r, r.at) : after_group(r.tokens, r.at));
  }
  head.parameters = here(r);
  skip_group(r);
  if (r.word == ")"_n)
    refuse(name_at, "Sheen cannot read a declarator of this shape", "use a trailing return type, or an alias");
  read_head_tail(r, head, traits);
  return head;
}

/// One parameter as it is written, which for a pack stands for `count` of the function's.
struct parameter_text {
  name word;
  position name_at, fallback;
  int first, count;
  bool is_pack;
};

struct parameter_list {
  list<parameter_text> written;
  list<type_id> types;  ///< With their own `const`.
  bool has_explicit_object = false;
  bool is_variadic = false;
};

constexpr type_id decayed(reader& r, type_id type) {
  const type_kind kind = r.types[type].kind;
  if (kind == type_kind::array || kind == type_kind::sized_array) return r.types.pointer_to(r.types.element_of(type));
  if (kind == type_kind::volatile_scalar) return r.types.stable(type);
  return kind == type_kind::function ? r.types.pointer_to(plain(type)) : type;
}

/// Makes a variable for each of the types from `first` on, and brings the names of the parameters into scope.
constexpr void bind_parameters(reader& r, const parameter_list& parameters, int first_written = 0) {
  for (int i = first_written; i < parameters.written.size(); ++i) {
    const parameter_text& text = parameters.written[i];
    operands places;
    list<type_id> declared;
    for (int k = text.first; k < text.first + text.count; ++k) {
      const expression_id place =
          place_of(r, new_variable(r, parameters.types[k], text.name_at), text.name_at ? text.name_at : here(r));
      if (!text.is_pack) {
        if (text.word) bind_value(r, text.word, place, parameters.types[k]);
        break;
      }
      places.push(place);
      declared.push(parameters.types[k]);
    }
    if (text.is_pack && text.word)
      bind_value_pack(r, text.word, places, r.types.compound(type_kind::pack, no_type, declared));
  }
}

constexpr void read_parameter(reader& r, parameter_list& to, parameter_text& text) {
  declarator read = read_declarator(r, read_specifiers(r).type, true);
  if (r.word == "("_n) read.type = read_declarator_suffixes(r, read.type, true);
  const type_id type = decayed(r, read.type);
  if (plain(type) == void_type) ill_formed(here(r), "a parameter cannot be void");
  text.word = read.word;
  text.name_at = read.name_at;
  ++text.count;
  to.types.push(text.is_pack && is_pattern(r, type) ? r.types.derived(type_kind::expansion, type) : type);
}

constexpr void read_parameter_pack(reader& r, parameter_list& to, parameter_text& text, int end) {
  const int first = r.at;
  const bool is_named = r.tokens[end - 1].kind == token_kind::identifier;
  int length = expansion_length(r, first, end - 1 - is_named);
  for (int i = first; i < end && length < 0; ++i) {
    const scope* invented = r.tokens[i].word == "auto"_n ? find_local(r.names, invented_name(position(i))) : nullptr;
    if (invented) length = pack_length(r, *invented);
  }
  if (length < 0) refuse(here(r), "Sheen cannot find the pack that this expands", "name the pack more directly");
  text.word = is_named ? r.tokens[end - 1].word : 0;
  const scoped_value outer(r.pack_index);
  for (r.pack_index = 0; r.pack_index < length; ++r.pack_index) {
    move_to(r, first);
    read_parameter(r, to, text);
  }
  move_to(r, end);
}

constexpr bool declares_pack(const reader& r, int end) {
  for (int at = r.at; at < end && r.tokens[at].word != "="_n; at = after_nested(r, at))
    if (r.tokens[at].word == "..."_n && r.tokens[at + 1].word != "["_n) return true;
  return false;
}

// parameters: "(" ["void" | parameter ["=" value] {"," parameter ["=" value]}] ")"
constexpr void read_parameters(reader& r, parameter_list& to) {
  const int close = r.tokens[r.at].partner;
  const scoped_value angles(r.in_angles, false);
  const scoped_value restore(r.names);
  const bool names_earlier = mentions(r.tokens, r.at, close, "decltype"_n);
  expect(r, "("_n);
  if (r.word == "void"_n && r.at + 1 == close) advance(r);
  to.has_explicit_object = accept(r, "this"_n);
  while (r.at < close) {
    to.is_variadic = accept(r, "..."_n);
    if (to.is_variadic) break;
    const int end = r.names && r.names->has_packs ? end_of_element(r) : r.at;
    parameter_text text{0, {}, {}, to.types.size(), 0, declares_pack(r, end)};
    text.is_pack ? read_parameter_pack(r, to, text, end) : read_parameter(r, to, text);
    if (accept(r, "="_n)) {
      text.fallback = here(r);
      move_to(r, end_of_element(r));
    }
    to.written.push(text);
    if (names_earlier) bind_parameters(r, to, to.written.size() - 1);
    if (!accept(r, ","_n)) break;
  }
  expect(r, ")"_n);
}

constexpr type_id function_type_of(reader& r, type_id result, const parameter_list& parameters) {
  list<type_id> adjusted;
  for (const type_id next : parameters.types) adjusted.push(plain(next));
  return r.types.compound(type_kind::function, result, adjusted);
}

constexpr type_id read_parameter_types(reader& r, type_id result) {
  parameter_list parameters;
  read_parameters(r, parameters);
  return function_type_of(r, result, parameters);
}

/// Adds a template parameter for each `auto` among a function's parameters, and binds it to a pattern.
constexpr void invent_parameters(reader& r, position open, list<template_parameter>& parameters) {
  move_to(r, open);
  const int close = r.tokens[r.at].partner;
  if (!mentions(r.tokens, r.at, close, "auto"_n)) return;
  for (advance(r); r.at < close; advance(r)) {
    const int end = end_of_element(r);
    const bool is_pack = declares_pack(r, end);
    while (r.word == "const"_n || r.word == "this"_n) advance(r);
    skip_attributes(r);
    const position first = here(r);
    while (r.at < end && r.word != "auto"_n && r.word != "="_n) move_to(r, after_nested(r, r.at));
    if (r.word == "auto"_n) {
      parameters.push({invented_name(here(r)), is_pack, {}, here(r) == first ? position{} : first, {}});
      bind_pattern(r, parameters.back(), parameters.size() - 1);
    }
    move_to(r, end);
  }
}

}  // namespace sheen::generator
