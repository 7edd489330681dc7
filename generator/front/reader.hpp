// The front end's state, and the movements of its cursor.
#pragma once

#include <string>

#include <sheen/generator/front/model.hpp>
#include <sheen/generator/source/diagnostics.hpp>
#include <sheen/generator/source/skipping.hpp>

namespace sheen::generator {

/// Statements and expressions nest at most this deep, and an expression chains at most so many operators.
inline constexpr int nesting_limit = 200;
inline constexpr int chain_limit = 400;

/// Where reading stands.
struct cursor {
  int at;
  name word;  ///< Of the token, or what is left of it once a ">" has been taken from ">>".
  const scope* names;
  int pack_index;  ///< The element of the pack expansion that is being read, or -1.
  bool in_angles;  ///< A ">" ends the expression.
};

/// The function whose body is being read.
struct frame {
  function_id function;
  bool fast_math;
  bool unevaluated;
  bool is_constant;  ///< What is being read is needed for its type or its constant value alone.
  bool ranks_list;   ///< A braced list is being tried for an overload.
  bool takes_labels;
  type_id selector_type;
  position stage;  ///< The name of the stage that first needed it.
  position start;  ///< The brace of its body.
  int needs, stores, returns;
  int uses_of_this;
  position block;      ///< The brace of the innermost block.
  statement_id* tail;  ///< Where the next statement is linked.
  statement_id* block_start;
  int first_jump;          ///< In `knowledge::jumps`: the first that stands in the innermost block.
  int destructibles;       ///< Objects that have been declared, and that the end of their scope must destroy.
  bool has_destructibles;  ///< In any scope so far.
  int breaks;              ///< With `continue`, so far.
  expression_id piped;     ///< The left operand of the innermost "|", and the token after that.
  int after_pipe;
};

/// An entry that adds to the standard library, and where its name was first looked up.
struct addition {
  int entry;
  name word;
  position where;
};

/// A name that has been read. Its tokens include the one after it, of which `last_word` was left.
struct long_name {
  int first, length;
  name last_word;
  meaning named;
};

/// What has been worked out about entities, so that it is done once.
struct knowledge {
  pool<scope> scopes;
  pool<scope_index> scope_indices;
  pool<meaning> meanings;
  pool<callee> callees;
  pool<routine> routines;
  pool<overload> overloads;
  pool<template_parameter> template_parameters;
  pool<part> parts;
  pool<capture> captures;
  pool<store> stores;
  pool<class_facts> classes;
  pool<function_state> functions;
  pool<need> needs;
  pool<return_site> returns;

  table<const scope*> latest_scopes;
  zeroed<class_facts*> class_of_type;
  table<const scope*> scope_of_namespace;
  table<callee*> callee_of_entity;
  table<callee*> callee_at_position;
  table<routine*> instances;
  table<expression_id> constants;
  table<expression_id> initializers;   ///< Of constant variables that have not been folded.
  table<expression_id> global_values;  ///< Like `constants`, of globals whose initialisers were read.
  table<position> positions;
  table<name> space_keys;
  table<entity_id> directive_targets;  ///< By entry. Negative if there is none.
  table<type_id> substitutions;
  // Searches and contests that have been made. Their keys are numbered by `questions`.
  numbering questions;
  table<int> found_names, found_members, qualified_names;  ///< In `meanings`.
  table<run> visible, viable;                              ///< In `overloads`.
  table<long_name> long_names;
  table<name> used_words;  ///< Of a using-declaration that has one identifier to offer, by its first token.
  int merges = 0, lambdas = 0;
  int open_usings = 0;  ///< A search within a using-declaration passes over it, so its result is not kept.

  table<bool> has_pointers_to;
  table<bool> is_addition_met;
  table<expression_id> local_enumerators;
  table<type_id> local_types;
  table<statement*> static_locals;  ///< The declarations of those that are not `const`.
  list<pending_jump> jumps;
  list<variable_id> unsettled_statics;
  list<entity_id> unsettled_tables;
  bool has_bit_fields = false;

  list<unsequenced_operands> unsequenced;
  list<addition> additions;
  list<global_read> global_reads;
  list<entity_id> globals_being_read;
  list<function_id> askers;  ///< The functions that have `if consteval` or `std::is_constant_evaluated()`.
};

struct reader : cursor {
  constexpr reader(program& result, oracle& compiler, source_index& sources)
      : cursor{},
        tree(result),
        types(result.types),
        nodes(result.expressions.items),
        host(compiler),
        texts(sources),
        tokens(sources.tokens()) {}

  program& tree;
  type_table& types;
  items_of<expression>& nodes;
  oracle& host;
  source_index& texts;
  const token_array& tokens;  ///< Only those of a declaration that an excursion or `entry_at` has opened.
  frame body{};
  int depth = 0;
  knowledge known;
};

constexpr position here(const reader& r) { return position(r.at); }
constexpr name peek(const reader& r, int ahead = 1) {
  return r.tokens[r.at].kind == token_kind::end ? 0 : r.tokens[r.at + ahead].word;
}
constexpr bool at_identifier(const reader& r) { return r.tokens[r.at].kind == token_kind::identifier; }

constexpr void advance(reader& r) {
  if (r.word) r.word = r.tokens[++r.at].word;
}

constexpr void move_to(reader& r, int index) { r.word = r.tokens[r.at = index].word; }
constexpr void skip_group(reader& r) { r.word ? move_to(r, after_group(r.tokens, r.at)) : void(); }

constexpr bool accept(reader& r, name word) {
  if (r.word != word) return false;
  r.word = r.tokens[++r.at].word;
  return true;
}

constexpr std::string text_at(reader& r, position where) { return quoted(to_string(r.texts.spell(where))); }

[[noreturn]] constexpr void refuse_token(reader& r) {
  refuse(here(r), (r.word ? text_at(r, here(r)) : "the end of the file") + " is not something that Sheen can read here",
         r.texts.spell(r.at).bytes[0] == '#' ? "make the data a constexpr variable outside the function"
                                             : "write this in a plainer way");
}

constexpr void expect(reader& r, name word) {
  if (r.word != word) refuse_token(r);
  r.word = r.tokens[++r.at].word;
}

/// The host compiler would find this invalid, which matters where a substitution may fail.
[[noreturn]] constexpr void ill_formed(position where, std::string cause) {
  throw refusal{where, std::move(cause),
                "write this in a plainer way; the compiler accepts it, so please also report it to Sheen", true};
}

constexpr bool at_closing_angle(const reader& r) {
  return r.word == ">"_n || r.word == ">>"_n || r.word == ">="_n || r.word == ">>="_n;
}

constexpr void expect_closing_angle(reader& r) {
  if (r.word == ">"_n) return advance(r);
  if (!at_closing_angle(r)) refuse_token(r);
  r.word = r.word == ">>"_n ? ">"_n : r.word == ">="_n ? "="_n : ">="_n;
}

constexpr void skip_attributes(reader& r) {
  while ((r.word == "["_n && r.tokens[r.at + 1].word == "["_n) || r.word == "__attribute__"_n ||
         r.word == "alignas"_n) {
    if (r.word != "["_n) advance(r);
    for (int at = r.at; at < r.tokens[r.at].partner; ++at)
      for (const name word :
           {"mode"_n, "__mode__"_n, "vector_size"_n, "__vector_size__"_n, "cleanup"_n, "__cleanup__"_n})
        if (r.tokens[at].word == word && r.tokens[at + 1].word == "("_n)
          refuse(position(at), "a device does not have this attribute", "use a plain type, such as a std::array");
    skip_group(r);
  }
}

/// Reads somewhere else, and puts the cursor back afterwards.
class excursion {
 public:
  constexpr explicit excursion(reader& r) : reader_(r), saved_(r) {}
  constexpr excursion(reader& r, position to, const scope* names) : reader_(r), saved_(r) {
    r.texts.open(to);
    move_to(r, to);
    r.names = names;
    r.pack_index = -1;
    r.in_angles = false;
  }
  excursion(const excursion&) = delete;
  excursion& operator=(const excursion&) = delete;
  constexpr ~excursion() { static_cast<cursor&>(reader_) = saved_; }

 private:
  reader& reader_;
  cursor saved_;
};

class nesting {
 public:
  constexpr explicit nesting(reader& r) : depth_(r.depth) {
    if (depth_ >= nesting_limit)
      refuse(here(r), "this is nested more than " + decimal(nesting_limit) + " levels deep",
             "move some of it into a function");
    ++depth_;
  }
  nesting(const nesting&) = delete;
  nesting& operator=(const nesting&) = delete;
  constexpr ~nesting() { --depth_; }

 private:
  int& depth_;
};

/// Code that is read for its type or its constant value calls nothing on the device.
class without_calls {
 public:
  constexpr without_calls(reader& r, bool unevaluated) : body_(r.body), saved_(r.body) {
    r.body.unevaluated |= unevaluated;
    r.body.is_constant = true;
  }
  without_calls(const without_calls&) = delete;
  without_calls& operator=(const without_calls&) = delete;
  constexpr ~without_calls() { body_ = saved_; }

 private:
  frame& body_;
  frame saved_;
};

constexpr type_id argument_at(const reader& r, type_id compound, int i) {
  return r.types.arguments[r.types[compound].arguments.first + i];
}
constexpr int argument_count(const reader& r, type_id compound) { return r.types[compound].arguments.count; }
constexpr bool is_pattern(const reader& r, type_id type) { return r.types[type].mentions != 0; }
constexpr bool is_record(const reader& r, type_id type) { return r.types[type].kind == type_kind::record; }

}  // namespace sheen::generator
