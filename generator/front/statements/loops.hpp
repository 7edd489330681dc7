// Conditions and loops.
#pragma once

#include <sheen/generator/front/statements/declarations.hpp>

namespace sheen::generator {

/// Gives the list of the statements that `read` emits. What they declare ends with them.
template <class Read> constexpr statement_id read_list(reader& r, Read read) {
  statement_id first{};
  const scoped_value tail(r.body.tail, &first);
  const scoped_value labels(r.body.takes_labels, false);
  const scoped_value names(r.names);
  const scoped_value start(r.body.block_start, &first);
  const scoped_value jumps(r.body.first_jump, r.known.jumps.size());
  const scoped_value destructibles(r.body.destructibles);
  read();
  return first;
}

/// Moves the statements from `start` on into the body of a new one.
constexpr statement& enclose(reader& r, statement_id* start, statement_kind kind, position where) {
  for (statement_id at = *start; at; at = r.tree.statements[at].next)
    if (r.tree.statements[at].kind == statement_kind::label)
      refuse(where, "a device cannot have this directly among the cases of a switch", "put braces around each case");
  const statement_id body = std::exchange(*start, {});
  r.body.tail = start;
  statement& made = emit(r, kind, where);
  made.body = body;
  return made;
}

/// A scope's statements join the list around it, unless its end has objects to destroy.
class open_scope {
 public:
  constexpr explicit open_scope(reader& r)
      : r_(r), names_(r.names), start_(r.body.tail), destructibles_(r.body.destructibles), where_(here(r)) {}

  constexpr void close() {
    if (std::exchange(r_.body.destructibles, destructibles_) != destructibles_)
      enclose(r_, start_, statement_kind::block, where_);
  }

 private:
  reader& r_;
  scoped_value<const scope*> names_;
  statement_id* start_;
  int destructibles_;
  position where_;
};

constexpr statement_id read_substatement(reader& r) {
  return read_list(r, [&] { read_statement(r); });
}

/// The first `symbol` directly inside the parentheses that close at `close`, or 0.
constexpr int find_in_header(const reader& r, int close, name symbol) {
  for (int at = r.at; at < close; at = after_group(r.tokens, at))
    if (r.tokens[at].word == symbol) return at;
  return 0;
}

// condition: expression | specifiers declarator initializer
constexpr expression_id read_condition(reader& r) {
  type_id known{};
  if (!starts_declaration(r, known)) return read_expression(r);
  initializer given;
  return read_variable(r, read_specifiers(r, known), given);
}

/// A condition that declares a variable becomes a test at the top of the body.
constexpr void read_loop(reader& r, position where, name after_condition) {
  expression_id condition{};
  expression_id step{};
  const statement_id body = read_list(r, [&] {
    const statement_id* start = r.body.tail;
    if (r.word != after_condition) condition = make_condition(r, read_condition(r));
    if (start != r.body.tail) {
      statement& test =
          emit(r, statement_kind::branch, where, built_in_unary(r, "!"_n, std::exchange(condition, {}), false, where));
      test.body = read_list(r, [&] { emit(r, statement_kind::break_, where); });
    }
    if (after_condition == ";"_n) expect(r, ";"_n);
    if (r.word != ")"_n) step = read_expression(r);
    expect(r, ")"_n);
    read_statement(r);
  });
  statement& loop = emit(r, statement_kind::loop, where, condition);
  loop.body = body;
  loop.step = step;
}

/// How a range-for goes through its range.
struct iteration {
  expression_id test, step, element;
};

constexpr expression_id emit_copy(reader& r, expression_id value) {
  const type_id type = plain(decayed(r, r.nodes[value].type));
  return emit_variable(r, type, {}, initialize(r, type, value, initialization::copy));
}

/// Arrays and spans are gone through by an index, which unrolls and folds better than a pair of pointers.
constexpr iteration iterate(reader& r, expression_id range, position where) {
  if (is_library_class(r, r.nodes[range].type, "array"_n) && !is_empty_class(r, r.nodes[range].type) &&
      !is_record(r, part_of(r, r.nodes[range].type, 0).type))
    range = make_field(r, range, 0, where);
  const type_id type = r.nodes[range].type;
  const bool is_view = is_library_class(r, type, "span"_n) || is_library_class(r, type, "initializer_list"_n);
  if (is_view || r.types[type].kind == type_kind::array) {
    const expression_id count = is_view ? emit_copy(r, make_field(r, range, 1, where))
                                        : make_constant(r, int_type, r.types[type].length, where);
    if (is_view) range = emit_copy(r, make_field(r, range, 0, where));
    const expression_id index = emit_copy(r, make_constant(r, int_type, 0, where));
    return {built_in_binary(r, op::less, index, count, where), built_in_unary(r, "++"_n, index, false, where),
            built_in_subscript(r, range, index, where)};
  }
  if (!is_record(r, type)) ill_formed(where, "this is not a range");
  const expression_id at = emit_copy(r, call_member_or_free(r, "begin", range, no_type, where));
  const expression_id end = emit_copy(r, call_member_or_free(r, "end", range, no_type, where));
  return {make_condition(r, apply_binary(r, "!="_n, at, end, where)), apply_unary(r, "++"_n, at, false, where),
          apply_unary(r, "*"_n, at, false, where)};
}

/// The threads of such a loop run at once, so none can stop the others.
constexpr void require_no_exit(reader& r, statement_id first, bool catches_break) {
  for (statement_id at = first; at; at = r.tree.statements[at].next) {
    const statement& it = r.tree.statements[at];
    if (it.kind == statement_kind::return_ || (it.kind == statement_kind::goto_ && !it.label) ||
        (it.kind == statement_kind::break_ && !catches_break))
      refuse(it.where, text_at(r, it.where) + " cannot leave a loop over threads or subgroups, which all run at once",
             "use 'continue' to end this one's turn");
    const bool is_plain = it.kind <= statement_kind::branch;
    require_no_exit(r, it.body, catches_break || !is_plain);
    require_no_exit(r, it.other, catches_break);
  }
}

constexpr void emit_spread(reader& r, record_role members, statement_id body, position where) {
  require_no_exit(r, body, false);
  const statement_kind kind = members == record_role::group_threads ? statement_kind::group_threads
                              : members == record_role::subgroups   ? statement_kind::subgroups
                                                                    : statement_kind::subgroup_threads;
  emit(r, kind, where).body = body;
  position& first_loop = r.known.functions[r.body.function].subgroup_loop;
  if (members == record_role::subgroups && !first_loop) first_loop = where;
}

// range-for: "for" "(" [init-statement] specifiers declarator ":" clause ")" statement
constexpr void read_range_for(reader& r, int colon, position where) {
  const int declaration = r.at;
  move_to(r, colon + 1);
  initializer range;
  range.style = initialization::copy;
  range.where = here(r);
  const int first_temporary = r.tree.variables.size();
  range.values.push(read_initializer_clause(r));
  for (int i = first_temporary; r.tree.has_destructors && i < r.tree.variables.size(); ++i) {
    variable& next = r.tree.variables[i];
    if (next.owner != r.body.function || next.lasts != lifetime::usual || !r.types[next.type].has_destructor) continue;
    next.lasts = lifetime::extended;
    ++r.body.destructibles;
  }
  const type_id type = deduce_from(r, reference_to(r, placeholder_type(r), false), range);
  require_usable(r, type, range.where);
  expect(r, ")"_n);
  const int after = r.at;
  const expression_id whole = emit_variable(r, type, {}, initialize_with(r, type, range));
  const record_role role = r.types[r.nodes[whole].type].role;
  const bool spreads = role >= record_role::group_threads;
  if (spreads) r.tree.functions[r.body.function].cooperates = true;
  const iteration how = spreads ? iteration{{}, {}, call_member_or_free(r, "own", whole, no_type, range.where)}
                                : iterate(r, whole, range.where);
  const statement_id body = read_list(r, [&] {
    move_to(r, declaration);
    initializer element{operands_of(how.element), initialization::copy, false, range.where};
    read_variable(r, read_specifiers(r), element);
    if (r.at != colon) refuse_token(r);
    move_to(r, after);
    read_statement(r);
  });
  if (spreads) return emit_spread(r, role, body, where);
  statement& loop = emit(r, statement_kind::loop, where, how.test);
  loop.body = body;
  loop.step = how.step;
}

// for: "for" "(" init-statement [condition] ";" [expression] ")" statement | range-for
constexpr void read_for(reader& r) {
  const position where = here(r);
  open_scope names(r);
  advance(r);
  const int close = r.tokens[r.at].partner;
  expect(r, "("_n);
  if (find_in_header(r, close, ";"_n)) read_statement(r);
  if (find_in_header(r, close, ";"_n)) {
    read_loop(r, where, ";"_n);
  } else {
    const int colon = find_in_header(r, close, ":"_n);
    colon ? read_range_for(r, colon, where) : refuse_token(r);
  }
  names.close();
}

// do: "do" statement "while" "(" expression ")" ";"
constexpr void read_do(reader& r) {
  const position where = here(r);
  advance(r);
  const int breaks = r.body.breaks;
  const statement_id body = read_substatement(r);
  expect(r, "while"_n);
  if (r.word != "("_n) refuse_token(r);
  const expression_id test = make_condition(r, read_parenthesized(r));
  // As macros write a block.
  const bool runs_once = r.nodes[test].kind == op::constant && !r.nodes[test].bits && r.body.breaks == breaks;
  if (!runs_once || body)
    emit(r, runs_once ? statement_kind::block : statement_kind::do_loop, where, runs_once ? expression_id{} : test)
        .body = body;
  expect(r, ";"_n);
}

}  // namespace sheen::generator
