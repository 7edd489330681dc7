// Code that throws, ends the program or reports an error. Reaching it is a violation, so its operands are never read.
#pragma once

#include <sheen/generator/front/built_ins/assertions.hpp>

namespace sheen::generator {

constexpr expression_id make_error(reader& r, position where) {
  r.known.functions[r.body.function].has_unread_text = true;
  // The standard library's own names would mean nothing to a user.
  const position text = r.texts.origin_at(where) == origin::user ? where : position{};
  return make_check(r, check_kind::error_path, make_constant(r, bool_type, 0, where), where, text);
}

// throw: "throw" [assignment]
constexpr expression_id read_throw(reader& r) {
  const position where = here(r);
  for (int open_conditionals = 0; r.word && r.word != ";"_n && r.word != ","_n && !closes_bracket(r.word);) {
    open_conditionals += (r.word == "?"_n) - (r.word == ":"_n);
    if (open_conditionals < 0) break;
    move_to(r, after_nested(r, r.at));
  }
  return make_error(r, where);
}

/// Only one of a function's declarations has to say so.
constexpr bool never_returns(reader& r, callee& function, run declarations) {
  const position name_at = function.entity ? position_of_entity(r, function.entity) : function.head.name_at;
  for (int i = 0; name_at && i < declarations.count; ++i) {
    const position declared{r.texts.entry(r.texts.value(declarations, i)).name_token};
    if (declared == name_at) return true;
    if (function.entity && !function.is_template && shares_scope(r, declared, function.entity) &&
        may_declare(r, declared, function.entity))
      return true;
  }
  return false;
}

/// `open` is the parenthesis of the call.
constexpr bool reports_error(reader& r, const meaning& named, int open) {
  if (named.overloads.count == 0) return false;
  if (named.word == "fprintf"_n || named.word == "fputs"_n || named.word == "perror"_n) {
    const int stream = named.word == "fprintf"_n ? open + 1 : r.tokens[open].partner - 1;
    return r.host.entities[r.known.overloads[named.overloads.first].function->entity].parent == global_namespace &&
           (named.word == "perror"_n || r.tokens[stream].word == "stderr"_n);
  }
  const run declarations = r.texts.find(topic::no_return, 0, named.word);
  if (declarations.count == 0 || named.word == "unreachable"_n) return false;
  for (int i = 0; i < named.overloads.count; ++i)
    if (!never_returns(r, *r.known.overloads[named.overloads.first + i].function, declarations)) return false;
  return true;
}

/// Whether the statement at the cursor writes to `std::cerr` or `std::clog`.
constexpr bool writes_to_error_stream(reader& r) {
  const int last = r.word == "std"_n && peek(r) == "::"_n ? r.at + 2 : r.at;
  if ((r.tokens[last].word != "cerr"_n && r.tokens[last].word != "clog"_n) || r.tokens[last + 1].word != "<<"_n)
    return false;
  const excursion trip(r);
  return r.host.entities[read_name(r).entity].home == origin::standard;
}

/// The word that makes a statement an error, or nowhere. The scanner has found that it looks like one.
constexpr position error_in_statement(reader& r, int first) {
  if (r.tokens[first].word == "throw"_n) return position(first);
  const excursion trip(r);
  move_to(r, first);
  try {
    const meaning named = read_name(r);
    const bool is_whole = r.word == "("_n && r.tokens[after_group(r.tokens, r.at)].word == ";"_n;
    return is_whole && named.word != assertion_failure && reports_error(r, named, r.at) ? named.where : position{};
  } catch (const refusal&) {
    // Its template arguments may name what the block declares.
    return {};
  }
}

}  // namespace sheen::generator
