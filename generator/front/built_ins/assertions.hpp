// The C library's `assert`, which is known by the function that its expansion calls. Under NDEBUG there is none.
#pragma once

#include <sheen/generator/front/built_ins/predicates.hpp>

namespace sheen::generator {

inline constexpr name assertion_failure = "__assert_fail"_n;

/// An assertion that the device does not check still has the effects that the condition has on the host. `needs` are
/// those from before the condition, and `failure` is the name of the function that reports it.
constexpr expression_id make_assertion(reader& r, expression_id condition, int needs, int failure, position where) {
  if (r.texts.origin_at(where) == origin::sheen ? r.tree.options.is_checked : r.tree.options.assertions) {
    const bool has_text = r.tokens[failure + 2].kind == token_kind::string;
    return make_check(r, check_kind::assertion, condition, where, position(has_text ? failure + 2 : 0));
  }
  if (!r.nodes[condition].has_effects) r.body.needs = needs;
  return make_sequence(r, r.nodes[condition].has_effects ? condition : expression_id{}, make_void(r, where));
}

// failure: "__assert_fail" "(" ... ")"
constexpr expression_id read_assertion_failure(reader& r) {
  const position where = here(r);
  move_to(r, after_group(r.tokens, where + 1));
  return make_assertion(r, make_constant(r, bool_type, 0, where), r.body.needs, where, where);
}

// assertion: "(" cast "?" "void" "(" ... ")" ":" failure ")"
/// Reads the parentheses at the cursor, if they have glibc's form, as one check with no branch around it.
constexpr expression_id read_assertion(reader& r) {
  const position where = here(r);
  const int close = r.tokens[r.at].partner;
  const int failure = r.tokens[close - 1].partner - 1;
  if (failure <= r.at || r.tokens[failure].word != assertion_failure || r.tokens[failure - 1].word != ":"_n) return {};
  const int question = r.tokens[failure - 2].partner - 2;
  if (question <= r.at || r.tokens[question].word != "?"_n || r.tokens[question + 1].word != "void"_n) return {};
  const bool is_idle = r.tokens[question + 3].kind == token_kind::number;
  const int condition_end =
      peek(r) == "static_cast"_n ? after_group(r.tokens, r.at + 5) : after_group(r.tokens, r.at + 1);
  if (!is_idle || condition_end != question) return {};
  const int needs = r.body.needs;
  advance(r);
  const expression_id condition = read_cast(r);
  move_to(r, close + 1);
  return make_assertion(r, condition, needs, failure, where);
}

}  // namespace sheen::generator
