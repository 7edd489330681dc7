// Statements. A block only limits names, so its statements join the list around it.
#pragma once

#include <sheen/generator/front/conversions/copy_elision.hpp>
#include <sheen/generator/front/statements/loops.hpp>

namespace sheen::generator {

/// Passes over a statement that a constant condition discards.
constexpr void skip_statement(reader& r) {
  const nesting level(r);
  skip_attributes(r);
  const name word = r.word;
  if (word == "{"_n) return skip_group(r);
  if (word == "case"_n || word == "default"_n || (at_identifier(r) && peek(r) == ":"_n)) {
    while (r.word && !accept(r, ":"_n)) skip_group(r);
    return skip_statement(r);
  }
  if (accept(r, "try"_n)) {
    for (skip_group(r); accept(r, "catch"_n); skip_group(r)) skip_group(r);
    return;
  }
  if (word == "if"_n || word == "for"_n || word == "while"_n || word == "switch"_n) {
    while (r.word && r.word != "("_n && r.word != "{"_n) advance(r);
    if (r.word == "("_n) skip_group(r);
    skip_statement(r);
    if (word == "if"_n && accept(r, "else"_n)) skip_statement(r);
    return;
  }
  if (accept(r, "do"_n)) skip_statement(r);
  for (; r.word != ";"_n; skip_group(r))
    if (!r.word || closes_bracket(r.word)) refuse_token(r);
  advance(r);
}

/// The host compiler still sees the returns in it, when it decides which copies to elide.
constexpr void skip_branch(reader& r, bool is_discarded) {
  const position first = here(r);
  skip_statement(r);
  if (may_elide_copies(r)) note_return(r, {r.names, nullptr, nullptr, first, here(r), is_discarded, 0});
}

// header: "(" [init-statement] condition ")"
constexpr expression_id read_header(reader& r) {
  const int close = r.tokens[r.at].partner;
  expect(r, "("_n);
  if (find_in_header(r, close, ";"_n)) read_statement(r);
  const expression_id value = read_condition(r);
  expect(r, ")"_n);
  return value;
}

constexpr void read_scoped_statement(reader& r) {
  open_scope names(r);
  read_statement(r);
  names.close();
}

/// Whether the branches of the `if` whose header has been read hold a label of the switch around it.
constexpr bool has_case(reader& r) {
  const excursion trip(r);
  const int first = r.at;
  skip_statement(r);
  if (accept(r, "else"_n)) skip_statement(r);
  return mentions(r.tokens, first, r.at, "case"_n) || mentions(r.tokens, first, r.at, "default"_n);
}

// if: "if" ["constexpr"] header statement ["else" statement]
constexpr void read_if(reader& r) {
  const position where = here(r);
  open_scope names(r);
  advance(r);
  const bool is_negated = accept(r, "!"_n);
  const bool is_consteval = accept(r, "consteval"_n);
  const bool is_constant = accept(r, "constexpr"_n);
  const int needs = r.body.needs;
  const statement_id* start = r.body.tail;
  expression_id test = is_consteval ? make_is_constant_evaluated(r, where) : make_condition(r, read_header(r));
  if (is_negated) test = built_in_unary(r, "!"_n, test, false, where);
  if (is_constant || (r.nodes[test].kind == op::constant && !(r.body.selector_type && has_case(r)) &&
                      !is_pattern(r, r.tree.functions[r.body.function].result))) {
    const bool holds = r.nodes[evaluate_constant(r, test, true)].bits != 0;
    if (start == r.body.tail) r.body.needs = needs;
    holds ? read_scoped_statement(r) : skip_branch(r, is_constant);
    if (accept(r, "else"_n)) holds ? skip_branch(r, is_constant) : read_scoped_statement(r);
    return names.close();
  }
  statement& branch = emit(r, statement_kind::branch, where, test);
  branch.body = read_substatement(r);
  if (accept(r, "else"_n)) branch.other = read_substatement(r);
  names.close();
}

// switch: "switch" header statement
constexpr void read_switch(reader& r) {
  const position where = here(r);
  open_scope names(r);
  advance(r);
  const expression_id value = built_in_operand(r, read_header(r));
  const type_id type = promoted(r, r.nodes[value].type);
  if (r.types[type].size > 8)
    refuse(where, "a device has no switch on a 128-bit integer", "use if, or a narrower type");
  statement& select = emit(r, statement_kind::switch_, where, convert_scalar(r, value, type));
  const scoped_value selector(r.body.selector_type, type);
  select.body = read_list(r, [&] {
    r.body.takes_labels = true;
    read_statement(r);
  });
  names.close();
}

// label: ("case" conditional | "default") ":"
constexpr void read_label(reader& r) {
  const position where = here(r);
  if (!r.body.takes_labels)
    refuse(where, "a device cannot jump into the middle of a loop or a branch", "put each case directly in its switch");
  expression_id value{};
  if (!accept(r, "default"_n)) {
    advance(r);
    const without_calls quiet(r, false);
    value =
        evaluate_constant(r, convert_scalar(r, built_in_operand(r, read_conditional(r)), r.body.selector_type), true);
  }
  if (r.word == "..."_n) refuse(where, "Sheen cannot read a range of cases", "write each case, or use if");
  expect(r, ":"_n);
  emit(r, statement_kind::label, where, value);
}

constexpr void set_result(reader& r, type_id type, position where) {
  require_usable(r, type, where);
  r.tree.functions[r.body.function].result = type;
  routine& target = *r.known.functions[r.body.function].source;
  list<type_id> parameters;
  flatten_arguments(r, target.signature, parameters);
  target.signature = r.types.compound(type_kind::function, type, parameters);
}

// return: "return" [expression | braced-list] ";"
constexpr void read_return(reader& r) {
  const position where = here(r);
  const type_id& result = r.tree.functions[r.body.function].result;
  advance(r);
  const int first = r.at;
  type_id declared = void_type;
  int end = r.at;
  while (result == non_deduced_type && r.tokens[end].word && r.tokens[end].word != ";"_n)
    end = after_group(r.tokens, end);
  expression_id value = r.word == ";"_n   ? expression_id{}
                        : r.word == "{"_n ? read_initializer_clause(r)
                        : end > first     ? read_declared_expression(r, end, declared)
                                          : read_expression(r);
  if (is_pattern(r, result))
    set_result(r,
               result == non_deduced_type || !value || r.nodes[value].type == void_type
                   ? declared
                   : deduce_placeholder(r, result, value),
               where);
  const expression& node = r.nodes[value];
  const scope* local = is_record(r, node.type) && is_place(r, value) ? returned_local(r, first, r.at) : nullptr;
  expect(r, ";"_n);
  if (plain(result) == void_type) {
    if (value) emit(r, statement_kind::evaluate, where, value);
    emit(r, statement_kind::return_, where);
    return;
  }
  if (!value) ill_formed(where, "this needs a value");
  const bool is_noted = is_record(r, result) && may_elide_copies(r);
  const bool is_pending = is_noted && local && can_be_result(r, *local);
  if (local && !r.types.is_reference(result) && r.types[local->type].kind != type_kind::lvalue_reference)
    value = recast(r, value, node.type, value_category::xvalue);
  statement& returning =
      emit(r, statement_kind::return_, where, is_pending ? value : initialize(r, result, value, initialization::copy));
  if (is_noted) note_return(r, {r.names, is_pending ? local : nullptr, &returning, where, where, false, 0});
}

// block: "{" {statement} "}"
/// What can only lead to an error at its end is not read.
constexpr void read_block(reader& r) {
  open_scope names(r);
  const scoped_value block(r.body.block, here(r));
  const scoped_value start(r.body.block_start, r.body.tail);
  const scoped_value jumps(r.body.first_jump, r.known.jumps.size());
  const int close = r.tokens[r.at].partner;
  const run error = r.texts.find(topic::error_path, r.at);
  int way_out = error.count ? r.texts.value(error, 0) : close;
  for (advance(r); r.word != "}"_n;) {
    if (r.at > way_out) {
      way_out = close;
      if (const position where = error_in_statement(r, r.texts.value(error, 1))) {
        emit(r, statement_kind::evaluate, where, make_error(r, where));
        move_to(r, close);
        break;
      }
    }
    read_statement(r);
  }
  advance(r);
  names.close();
}

[[noreturn]] constexpr void refuse_jump(position where) {
  refuse(where, "on a device, goto can only go forward, to a label in a block around it",
         "use a loop with break and continue");
}

// goto: "goto" name ";"
constexpr void read_goto(reader& r) {
  statement& made = emit(r, statement_kind::goto_, here(r));
  advance(r);
  if (!at_identifier(r)) refuse_jump(made.where);
  r.known.jumps.push({&made, r.word});
  advance(r);
  expect(r, ";"_n);
}

// labelled: name ":" [statement]
/// Its block so far becomes the statement that the jumps leave.
constexpr void read_labelled(reader& r) {
  const position where = here(r);
  list<pending_jump>& jumps = r.known.jumps;
  int kept = r.body.first_jump;
  for (int i = kept; i < jumps.size(); ++i) {
    if (jumps[i].label == r.word) jumps[i].jump->label = where;
    if (jumps[i].label != r.word) jumps[kept++] = jumps[i];
  }
  if (kept < jumps.size()) enclose(r, r.body.block_start, statement_kind::labelled, where).label = where;
  jumps.truncate(kept);
  move_to(r, r.at + 2);
  if (r.word != "}"_n) read_statement(r);
}

// try: "try" block {"catch" "(" ... ")" block}
/// A device stops at a `throw`, as the host does if every handler ends in one.
constexpr void read_try(reader& r) {
  const position where = here(r);
  advance(r);
  if (r.word != "{"_n) refuse_token(r);
  read_block(r);
  for (; accept(r, "catch"_n); skip_group(r)) {
    skip_group(r);
    const run error = r.texts.find(topic::error_path, r.at);
    if (!error.count || r.texts.value(error, 0) != r.at || !error_in_statement(r, r.texts.value(error, 1)))
      refuse_handler(where);
  }
}

// asm: "asm" {qualifier} "(" strings {":" operands} ")" ";"
/// One without instructions only holds the optimiser back.
constexpr void read_assembly(reader& r) {
  const position where = here(r);
  while (r.word && r.word != "("_n) advance(r);
  std::string text;
  for (int at = r.at + 1; r.tokens[at].kind == token_kind::string; ++at) {
    const spelling piece = r.texts.spell(at);
    text += to_string({piece.bytes + 1, piece.size - 2});
  }
  bool is_idle = text.empty() || (text[0] == '#' && !text.contains('\\'));
  for (int at = r.at + 1; at < r.tokens[r.at].partner; ++at) {
    // An output takes its value from a register, and any operand but a name could have effects.
    if (r.tokens[at].kind == token_kind::string) is_idle &= r.texts.spell(at).bytes[1] != '=';
    if (r.tokens[at].word == "("_n) is_idle &= r.tokens[at].partner == at + 2;
  }
  if (!is_idle)
    refuse(where, "a device cannot run assembly code", "switch the library's assembly off, or write this in C++");
  skip_group(r);
  expect(r, ";"_n);
}

constexpr void read_simple_statement(reader& r) {
  const position where = here(r);
  if (at_identifier(r) && peek(r) == ":"_n) return read_labelled(r);
  if ((r.word == "std"_n || peek(r) == "<<"_n) && writes_to_error_stream(r)) {
    emit(r, statement_kind::evaluate, where, make_error(r, position(last_part(r.tokens, r.at))));
    return skip_statement(r);
  }
  type_id known{};
  if (starts_declaration(r, known)) return read_declaration(r, known);
  const expression_id value = read_expression(r);
  expect(r, ";"_n);
  if (r.nodes[value].type) emit(r, statement_kind::evaluate, where, value);
}

constexpr void read_statement(reader& r) {
  const nesting level(r);
  if (r.word == "["_n || r.word == "alignas"_n || r.word == "__attribute__"_n) skip_attributes(r);
  const position where = here(r);
  switch (r.word) {
    case "{"_n: return read_block(r);
    case ";"_n: return advance(r);
    case "if"_n: return read_if(r);
    case "for"_n: return read_for(r);
    case "do"_n: return read_do(r);
    case "switch"_n: return read_switch(r);
    case "return"_n: return read_return(r);
    case "while"_n:
      advance(r);
      expect(r, "("_n);
      return read_loop(r, where, ")"_n);
    case "case"_n:
    case "default"_n:
      while (r.word == "case"_n || r.word == "default"_n) read_label(r);
      return r.word == "}"_n ? void() : read_statement(r);
    case "break"_n:
    case "continue"_n:
      ++r.body.breaks;
      emit(r, r.word == "break"_n ? statement_kind::break_ : statement_kind::continue_, where);
      advance(r);
      return expect(r, ";"_n);
    case "static_assert"_n: return skip_statement(r);
    case "contract_assert"_n:
      if (!checks_assertions_here(r)) return skip_statement(r);
      emit(r, statement_kind::evaluate, where, read_contract(r, check_kind::assertion));
      return expect(r, ";"_n);
    case "goto"_n: return read_goto(r);
    case "try"_n: return read_try(r);
    case "asm"_n: return read_assembly(r);
    default: return read_simple_statement(r);
  }
}

}  // namespace sheen::generator
