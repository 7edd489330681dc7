// Whether a returned local is copied. GCC builds it in the place of the result if every `return` of the function, up
// to the end of the local's scope, names it. So the choice waits until the whole body has been read.
#pragma once

#include <sheen/generator/front/lookup/enclosing_function.hpp>

namespace sheen::generator {

constexpr bool local_is_declared(reader& r, position name_at, name specifier) {
  const token_array& tokens = r.tokens;
  return mentions(tokens, start_of_statement(tokens, 1, name_at), name_at, specifier);
}

/// The largest plain result that the host returns in registers, and so never builds in place.
#ifdef __x86_64__
inline constexpr int register_bytes = 16;
#else
inline constexpr int register_bytes = 32;
#endif

/// Whether a copy of the function's result may be told from the original: by its constructor, or by a destructor that
/// writes to the original afterwards.
constexpr bool may_elide_copies(reader& r) {
  const type_id result = r.tree.functions[r.body.function].result;
  return is_record(r, result) && (!copies_plainly(r, result, false) || r.types[result].size > register_bytes);
}

constexpr void note_return(reader& r, return_site site) {
  site.earlier = r.body.returns;
  site.destroys = r.body.has_destructibles;
  r.body.returns = r.known.returns.add(site);
}

/// The word that these tokens are, in any number of parentheses, or 0.
constexpr name lone_name(const token* tokens, int first, int end) {
  while (tokens[first].word == "("_n && tokens[first].partner == end - 1) ++first, --end;
  return end == first + 1 && tokens[first].kind == token_kind::identifier ? tokens[first].word : 0;
}

/// The parameter or local of this function that an operand names, unless it is static.
constexpr const scope* returned_local(reader& r, int first, int end) {
  const name word = lone_name(r.tokens, first, end);
  const scope* local = word ? find_local(r.names, word) : nullptr;
  if (!local || local->kind != scope_kind::value) return nullptr;
  const expression& place = r.nodes[local->value];
  if (place.kind == op::variable) {
    if (r.types[r.tree.variables[place.index].type].kind == type_kind::lvalue_reference) return nullptr;
    if (!is_const(place.type)) return local;
  } else if (place.kind != op::static_data || place.where < r.body.start) {
    return nullptr;
  }
  const bool is_static = place.where > r.body.start && (local_is_declared(r, place.where, "static"_n) ||
                                                        local_is_declared(r, place.where, "thread_local"_n));
  return is_static ? nullptr : local;
}

constexpr bool can_be_result(reader& r, const scope& local) {
  const expression& place = r.nodes[local.value];
  return plain(local.type) == plain(r.tree.functions[r.body.function].result) && place.where > r.body.start &&
         !(place.kind == op::variable && r.types.is_reference(r.tree.variables[place.index].type));
}

class copy_elision {
 public:
  constexpr copy_elision(reader& r, const callee& function) : r_(r), function_(function) {
    for (int i = r.body.returns; i != 0; i = r.known.returns[i].earlier) sites_.push(r.known.returns[i]);
  }

  constexpr void settle() {
    const type_id result = r_.tree.functions[r_.body.function].result;
    for (const return_site& site : sites_) {
      if (!site.local) continue;
      const excursion trip(r_, site.first, site.names);
      expression_id& value = site.returning->value;
      const bool is_plain = copies_plainly(r_, result, false);
      const answer elides = is_plain && !site.destroys ? answer::no : is_elided(*site.local);
      // What is returned in registers is never built in place, and a constructor template may make the copy.
      const class_traits& traits = facts_of(r_, result).traits;
      if (elides == answer::yes && (!traits.is_trivially_copyable || traits.size > register_bytes)) {
        site.returning->variable = variable_id(r_.nodes[site.local->value].index);
        r_.tree.variables[site.returning->variable].lasts = lifetime::result;
        value = make_load(r_, value);
        continue;
      }
      value = initialize(r_, result, value, initialization::copy);
      if (elides != answer::no && (r_.nodes[value].kind != op::load || (site.destroys && elides == answer::unsure)))
        refuse(site.first, "Sheen cannot tell whether the host copies this object, and the result may depend on it",
               "construct it in the return statement, or return std::move of it");
    }
  }

 private:
  enum class answer : std::uint8_t { no, unsure, yes };

  static constexpr answer both(answer a, answer b) { return a < b ? a : b; }

  constexpr answer is_elided(const scope& local) {
    if (!r_.texts.field(index_field::elides_copies)) return answer::no;
    const position name_at = r_.nodes[local.value].where;
    const name after = r_.tokens[name_at + 1].word;
    // GCC copies a local that is aligned more strictly than its class.
    const bool may_be_aligned = after == "alignas"_n || after == "__attribute__"_n || after == "["_n ||
                                local_is_declared(r_, name_at, "alignas"_n) ||
                                local_is_declared(r_, name_at, "aligned"_n);
    answer found = may_be_aligned ? answer::unsure : answer::yes;
    for (const return_site& site : sites_) {
      const scope* names = site.names;
      while (names && names != &local) names = names->outer;
      if (!names && site.first > name_at) continue;
      if (site.returning) {
        if (site.local != &local) return answer::no;
      } else if (!site.is_discarded || sees_discarded_returns()) {
        found = both(found, names_only(site, find_local(site.names, local.word) == &local ? local.word : 0));
      }
    }
    return found;
  }

  /// A template's discarded statements are not instantiated, and nor are returns there that would deduce the result.
  [[nodiscard]] constexpr bool sees_discarded_returns() const {
    const function_head& head = function_.head;
    const token* start = r_.tokens + entry_at(r_, head.name_at).first;
    const bool is_specialization = start[0].word == "template"_n && start[2].word == ">"_n && !function_.is_lambda;
    if (sites_[0].names->in_template && !is_specialization) return false;
    if (head.trailing_result) return !mentions(r_.tokens, head.trailing_result, head.body, "auto"_n);
    return !function_.is_lambda && !mentions(r_.tokens, head.specifiers, head.name_at, "auto"_n);
  }

  /// Whether a lambda or a class starts at a token.
  [[nodiscard]] constexpr bool starts_functions(int at) const {
    const token& before = r_.tokens[at - 1];
    if (r_.tokens[at].word != "["_n) return is_one_of(r_.tokens[at].word, {"struct"_n, "class"_n, "union"_n});
    if (before.kind != token_kind::punctuator) return before.word == "return"_n || before.word == "else"_n;
    return before.word != ")"_n && before.word != "]"_n && before.word != "["_n && r_.tokens[at + 1].word != "["_n;
  }

  /// Whether each `return` of a statement that was not read names `word`, which is 0 if the local is not in view.
  [[nodiscard]] constexpr answer names_only(const return_site& site, name word) const {
    const token_array& tokens = r_.tokens;
    const int first = site.first, end = site.end;
    answer found = answer::yes;
    bool may_be_hidden = false, may_be_left_out = false;
    for (int at = first; at < end; ++at) {
      if (starts_functions(at)) {
        int body = at;
        while (body < end && !is_one_of(tokens[body].word, {"{"_n, ";"_n, "="_n, ":"_n}) &&
               !closes_bracket(tokens[body].word))
          body = after_group(tokens, body);
        // A structured binding looks the same, and a base clause hides the body.
        if (tokens[body].word == "{"_n) at = tokens[body].partner;
        may_be_left_out |= tokens[body].word == ":"_n;
        if (tokens[body].word != "{"_n) may_be_hidden |= mentions(tokens, at, body, word);
      } else if (tokens[at].word == "return"_n) {
        int last = at + 1;
        while (last < end && tokens[last].word != ";"_n) last = after_group(tokens, last);
        const bool is_named = word && lone_name(tokens, at + 1, last) == word;
        found = both(found, is_named ? (may_be_hidden ? answer::unsure : answer::yes)
                                     : (may_be_left_out ? answer::unsure : answer::no));
      } else if (tokens[at].word == word) {
        may_be_hidden |= may_be_declarator(tokens, first, start_of_statement(tokens, first, at), at);
      } else if (tokens[at].word == "constexpr"_n && tokens[at - 1].word == "if"_n) {
        may_be_left_out |= !sees_discarded_returns();
      } else if (tokens[at].word == "["_n && tokens[at - 1].word == ")"_n) {
        // After a condition, this starts a lambda.
        may_be_left_out |=
            is_one_of(tokens[tokens[at - 1].partner - 1].word, {"if"_n, "for"_n, "while"_n, "constexpr"_n});
      }
    }
    return found;
  }

  reader& r_;
  const callee& function_;
  list<return_site> sites_;
};

constexpr void settle_returns(reader& r, const callee& function) { copy_elision(r, function).settle(); }

}  // namespace sheen::generator
