// A stage that is a lambda can name the constants and aliases of the host function around it, which reflection does
// not show. That function's text is searched for one name at a time, since the rest of it need not be device code.
#pragma once

#include <sheen/generator/front/calls/lambdas.hpp>

namespace sheen::generator {

/// The first token of the statement that holds a token, or of the parenthesis that holds it.
constexpr int start_of_statement(const token* tokens, int first, int at) {
  for (; at > first; --at) {
    const token& before = tokens[at - 1];
    const bool ends_block = before.word == "}"_n && tokens[at].word != ","_n;
    if (before.word == ";"_n || ends_block || opens_bracket(before.word)) break;
    if (closes_bracket(before.word) && before.partner) at = before.partner + 1;
  }
  return at;
}

/// Reads a declaration of the host function. Gives the scope after it.
constexpr const scope* read_host_declaration(reader& r, const scope& function, int start) {
  const excursion trip(r, position(start), function.outer);
  scope& earlier = push_scope(r, 0, scope_kind::enclosing_function);
  earlier.first = function.first;
  earlier.last = here(r);
  const nesting level(r);
  statement_id unused{};
  const scoped_value outer(r.body, frame{});
  r.body.tail = &unused;
  read_declaration(r);
  return r.names;
}

constexpr bool declares_constant_or_alias(const token* tokens, int start, int end) {
  for (const name word : {"const"_n, "constexpr"_n, "static"_n, "using"_n, "typedef"_n, "namespace"_n})
    if (mentions(tokens, start, end, word)) return true;
  return false;
}

/// The token after this one, or after the brackets that it opens.
constexpr int next_at_level(const token* tokens, int at) {
  return (opens_bracket(tokens[at].word) && tokens[at].partner ? tokens[at].partner : at) + 1;
}

/// Whether a `>` ends the list that a token is in, which no list of declarators can.
constexpr bool is_template_argument(const token* tokens, int at) {
  for (;; at = next_at_level(tokens, at)) {
    const name word = tokens[at].word;
    if (word == ">"_n || word == ">>"_n) return true;
    if (word == "="_n || word == ";"_n || closes_bracket(word) || tokens[at].kind == token_kind::end) return false;
  }
}

/// Whether a closing parenthesis ends the parameters of a lambda, or the head of a statement, that is over by `end`.
constexpr bool ends_closed_scope(const token* tokens, int close, int end) {
  const name head = tokens[tokens[close].partner - 1].word;
  const bool is_statement = is_one_of(head, {"for"_n, "while"_n, "if"_n, "constexpr"_n, "switch"_n, "catch"_n});
  if (!is_statement && head != "]"_n) return false;
  for (int at = close + 1; at < end; at = next_at_level(tokens, at)) {
    const name word = tokens[at].word;
    const int next = next_at_level(tokens, at);
    if (word == "do"_n || (word == "{"_n && next > end)) return false;
    const bool is_block = is_statement && word == "{"_n && at == close + 1;
    if (word == ";"_n || is_block || closes_bracket(word)) return tokens[next].word != "else"_n;
  }
  return !is_statement;
}

/// False only where a name is plainly being used. `start` is the first token of its statement or parenthesis.
constexpr bool may_be_declarator(const token* tokens, int first, int start, int at) {
  const token& before = tokens[at - 1];
  int previous = at - 1;
  while (is_one_of(tokens[previous].word, {"const"_n, "volatile"_n})) --previous;
  // There a qualifier starts a type, as in `span<const point>`.
  if (previous != at - 1 && is_one_of(tokens[previous].word, {"<"_n, ","_n, "("_n})) return false;
  if (!is_one_of(tokens[at + 1].word, {","_n, ")"_n, ";"_n, "="_n, "["_n, "]"_n, "{"_n, "("_n, ":"_n, ">"_n}))
    return false;
  if (tokens[start].word == "using"_n || before.kind == token_kind::identifier || is_type_keyword(before.word))
    return true;
  const name opener = tokens[start - 1].word;
  const name outer = start > 1 ? tokens[start - 2].word : 0;
  if (opener == "["_n) return is_one_of(outer, {"auto"_n, "&"_n, "&&"_n, "const"_n});
  if (before.word == "("_n)
    return is_type_keyword(outer) && tokens[at + 1].word == ")"_n && is_one_of(tokens[at + 2].word, {";"_n, "="_n});
  if (before.word == "}"_n)
    return is_one_of(tokens[start_of_statement(tokens, first, before.partner)].word,
                     {"typedef"_n, "struct"_n, "class"_n, "union"_n, "enum"_n, "const"_n, "constexpr"_n, "static"_n});
  if (before.word == ")"_n) return tokens[before.partner - 1].word == "decltype"_n;
  const bool holds_arguments =
      opener == "("_n && !is_one_of(outer, {"if"_n, "for"_n, "while"_n, "switch"_n, "constexpr"_n, "]"_n});
  if (before.word == ","_n) return !holds_arguments && !is_template_argument(tokens, at);
  const bool is_in_value = mentions(tokens, start, at, "="_n) || tokens[start].word == "return"_n;
  return is_one_of(before.word, {">"_n, ">>"_n, "*"_n, "&"_n, "&&"_n, "..."_n, "namespace"_n}) &&
         (!is_in_value || tokens[at - 2].word == ","_n) && (!holds_arguments || start <= first);
}

constexpr void search_enclosing_function(reader& r, search& s, const scope& function) {
  const token_array& tokens = r.tokens;
  const int first = function.first;
  const outline_entry& entry = entry_at(r, function.first);
  const auto refuse_local = [&] {
    refuse(s.where, "Sheen cannot read the " + text_at(r, s.where) + " that the function around this lambda declares",
           "declare it outside that function, or capture it by value under another name: [copy = name]");
  };
  for (int at = function.last - 1; at >= first; --at) {
    if (tokens[at].word == "}"_n && tokens[at].partner) {
      const int open = tokens[at].partner;
      if (mentions(tokens, start_of_statement(tokens, first, open), open, "enum"_n) &&
          mentions(tokens, open, at, s.word))
        refuse_local();
      at = open;
    }
    if (tokens[at].word == ")"_n && tokens[at].partner > entry.body && ends_closed_scope(tokens, at, function.last))
      at = tokens[at].partner;
    if (!s.sketch && tokens[at].word == "operator"_n && at > entry.body && spells(tokens, at, s.word)) refuse_local();
    if (!s.sketch || tokens[at].word != s.word || at == entry.name_token) continue;
    const int start = start_of_statement(tokens, first, at);
    if (!may_be_declarator(tokens, first, at < entry.body ? first : start, at)) continue;
    if (at < entry.body || tokens[start - 1].word == "("_n || !declares_constant_or_alias(tokens, start, at)) {
      if (at <= entry.body && find_local(function.outer, s.word)) continue;
      if (tokens[at - 1].word != "..."_n) refuse_local();
      refuse(s.where, "a lambda cannot capture the pack " + text_at(r, s.where),
             "capture its values in one object: [all = std::tuple(pack...)]");
    }
    const scope* found = find_local(read_host_declaration(r, function, start), s.word);
    if (!found || found == find_local(function.outer, s.word)) continue;
    if (found->kind != scope_kind::entity) {
      if (!s.found()) s.result = meaning_of_local(r, *found, s.where);
      return;
    }
    // Using-declarations of functions add up.
    add_meaning(r, s, r.known.meanings[found->values.first]);
    if (s.functions.empty()) return;
  }
}

constexpr bool is_lambda_call(const reader& r, entity_id function) {
  const entity& about = r.host.entities[function];
  return about.word == "()"_n && r.host.entities[about.parent].label.empty();
}

constexpr const scope* scope_around_lambda(reader& r, entity_id closure, position lambda) {
  const entity_id parent = r.host.entities[closure].parent;
  const excursion trip(r, lambda, scope_of(r, parent));
  entity_id named = parent;
  while (is_lambda_call(r, named)) named = r.host.entities[r.host.entities[named].parent].parent;
  if (const entity& about = r.host.entities[named]; about.kind == entity_kind::function && about.pattern) {
    const routine& enclosing = routine_of_entity(r, named, lambda);
    bind_template_arguments(r, enclosing.source->template_parameters,
                            &r.types.arguments[r.types[enclosing.template_arguments].arguments.first]);
  }
  const int first = entry_at(r, lambda).first;
  // A directive affects any name, so those that are in force are all read.
  for (int at = first; at < r.at; ++at) {
    if (r.tokens[at].word == "{"_n && r.tokens[at].partner < r.at) at = r.tokens[at].partner;
    if (r.tokens[at].word != "using"_n || (r.tokens[at + 1].word != "namespace"_n && r.tokens[at + 1].word != "enum"_n))
      continue;
    scope& before = push_scope(r, 0, scope_kind::enclosing_function);
    before.first = position(first);
    r.names = read_host_declaration(r, before, at);
  }
  scope& made = push_scope(r, 0, scope_kind::enclosing_function);
  made.first = position(first);
  made.last = lambda;
  return &made;
}

}  // namespace sheen::generator
