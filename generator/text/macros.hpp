// Defines and expands macros. What cannot be expanded with certainty becomes an undecided token.
#pragma once

#include <sheen/generator/text/lexer.hpp>
#include <sheen/generator/text/standard_macros.hpp>
#include <sheen/generator/text/token_stream.hpp>

namespace sheen::generator {

enum class macro_state : std::uint8_t { unheard_of, defined, undefined, uncertain };

/// Where an expansion takes its tokens from: those put back first, the last one next, and then the file if any.
struct token_input {
  list<token> put_back;
  lexer* file = nullptr;

  constexpr token next() { return !put_back.empty() ? put_back.pop() : file ? file->next() : token{}; }
};

class macro_table {
 public:
  constexpr macro_table(token_stream& stream, source_files files) : stream_(stream), files_(files) {
    enter("_Pragma"_n, {.state = macro_state::defined, .takes_arguments = true, .parameter_count = 1});
  }

  constexpr macro_state state(name word) { return is_mentioned(word) ? macros_[by_name_[word]].state : macro_state{}; }
  [[nodiscard]] constexpr bool is_mentioned(name word) const { return mentioned_[word % filter_size]; }

  constexpr void set_state(name word, macro_state state) { enter(word, {.state = state}); }

  // define: name ["(" parameters ")"] replacement
  constexpr void define(lexer& file) {
    const token macro_name = file.next();
    if (macro_name.kind == token_kind::line_end) return;
    macro defined{.state = macro_state::defined, .takes_arguments = file.next_byte() == '('};
    list<name> parameters;
    if (defined.takes_arguments) read_parameters(file, parameters, defined);
    defined.body.first = bodies_.size();
    for (token part = file.next(); part.kind != token_kind::line_end; part = file.next()) {
      for (int i = 0; i < parameters.size(); ++i)
        if (part.word == parameters[i]) part.partner = i + 1;
      bodies_.add(part);
      ++defined.body.count;
    }
    enter(macro_name.word, defined);
  }

  /// If `first` starts a macro call, replaces that in the input. Otherwise `first` is final.
  constexpr bool expand(token& first, token_input& input) {
    if (first.kind == token_kind::macro_end) return !(macros_[first.partner].active = false);
    if (first.partner == painted || !is_mentioned(first.word)) return false;
    const int index = by_name_[first.word];
    macro& called = macros_[index];
    if (called.state == macro_state::uncertain) return give_up(first);
    if (called.state != macro_state::defined) return false;
    if (called.active) return !(first.partner = painted);

    arguments given;
    if (called.takes_arguments && !opens_arguments(input)) return false;
    if (depth_ >= depth_limit) return give_up(first);
    if (called.takes_arguments && !read_arguments(called, input, given)) return give_up(first);
    list<token> replaced;
    substitute(called, called.body, given, replaced);

    spend(1 + given.tokens.size());
    called.active = true;
    input.put_back.push({0, token_kind::macro_end, 0, 0, 0, 0, 0, 0, index});
    while (!replaced.empty()) {
      token part = replaced.pop();
      part.file = first.file;
      part.line = first.line;
      part.column = first.column;
      if (part.kind != token_kind::end) input.put_back.push(part);
    }
    return true;
  }

  /// Whether an #include has certainly defined the constants of each family.
  bool has_constants[constant_family_count]{true};

 private:
  struct macro {
    macro_state state = macro_state::unheard_of;
    bool takes_arguments = false;
    bool variadic = false;
    bool active = false;
    int parameter_count = 0;
    run body{};  ///< A token that names parameter i has i + 1 as its partner.
  };

  struct arguments {
    list<token> tokens;  ///< From the opening parenthesis on, with the commas.
    list<run> each;
    bool rest_omitted = false;
  };

  /// The partner of a name that was met inside its own expansion, and so is never expanded.
  static constexpr int painted = -1;
  static constexpr int depth_limit = 64;
  static constexpr int filter_size = 1021;

  constexpr void enter(name word, const macro& entry) {
    // Literals and ends of lines share the empty word.
    if (word == name_seed) return;
    by_name_[word] = macros_.add(entry);
    mentioned_[word % filter_size] = true;
  }

  /// A few lines of macros can expand for ever, so all the tokens that they handle count against one limit.
  constexpr void spend(int tokens) {
    work_ += tokens;
    if (work_ > 4 * token_limit) throw pool_exhausted{};
  }

  static constexpr bool give_up(token& first) {
    first.kind = token_kind::undecided;
    first.word = undecided_macro;
    return false;
  }

  static constexpr void read_parameters(lexer& file, list<name>& parameters, macro& defined) {
    bool after_name = false;
    for (token part = file.next(); part.word != ")"_n && part.kind != token_kind::line_end; part = file.next()) {
      defined.variadic = part.word == "..."_n;
      if (defined.variadic && !after_name) parameters.push("__VA_ARGS__"_n);
      after_name = part.kind != token_kind::punctuator;
      if (after_name) parameters.push(part.word);
    }
    defined.parameter_count = parameters.size();
  }

  constexpr token next_outside_markers(token_input& input) {
    token part = input.next();
    for (; part.kind == token_kind::macro_end; part = input.next()) macros_[part.partner].active = false;
    return part;
  }

  constexpr bool opens_arguments(token_input& input) {
    const token next = next_outside_markers(input);
    input.put_back.push(next);
    return next.word == "("_n;
  }

  constexpr bool read_arguments(const macro& called, token_input& input, arguments& given) {
    given.tokens.push(input.next());
    given.each.push({1, 0});
    for (int depth = 0;;) {
      token part = next_outside_markers(input);
      if (part.kind == token_kind::end || part.kind == token_kind::line_end || part.word == "#"_n) {
        // The brackets that were read must still pair up.
        spend(given.tokens.size());
        input.put_back.push(part);
        while (!given.tokens.empty()) input.put_back.push(given.tokens.pop());
        return false;
      }
      depth += (part.word == "("_n) - (part.word == ")"_n);
      if (depth < 0) break;
      if (part.word == ","_n && depth == 0 && !(called.variadic && given.each.size() == called.parameter_count)) {
        given.tokens.push(part);
        given.each.push({given.tokens.size(), 0});
        continue;
      }
      if (is_mentioned(part.word) && macros_[by_name_[part.word]].active) part.partner = painted;
      given.tokens.push(part);
      ++given.each.back().count;
    }
    given.rest_omitted = given.each.size() < called.parameter_count;
    while (given.each.size() < called.parameter_count) given.each.push({});
    return true;
  }

  constexpr void expand_argument(const arguments& given, run argument, list<token>& out) {
    const scoped_value nested(depth_, depth_ + 1);
    spend(argument.count);
    token_input input;
    for (int i = argument.count - 1; i >= 0; --i) input.put_back.push(given.tokens[argument.first + i]);
    for (token part = input.next(); part.kind != token_kind::end; part = input.next())
      if (!expand(part, input)) out.push(part);
  }

  /// An empty operand of `##` stands in `out` as an end token.
  constexpr void substitute(const macro& called, run body, const arguments& given, list<token>& out) {
    const int end = body.first + body.count;
    for (int i = body.first; i < end; ++i) {
      const bool pastes_left = bodies_[i].word == "##"_n && i + 1 < end && !out.empty();
      i += pastes_left;
      token part = bodies_[i];
      const int start = out.size();
      if (part.word == "#"_n && called.takes_arguments && i + 1 < end) {
        ++i;
        part.partner = 0;
        give_up(part);
        out.push(part);
      } else if (part.word == "__VA_OPT__"_n && called.variadic) {
        i = substitute_optional(called, i, end, given, out);
      } else if (part.partner == 0) {
        out.push(part);
      } else if (const run argument = given.each[part.partner - 1];
                 pastes_left || (i + 1 < end && bodies_[i + 1].word == "##"_n)) {
        for (int k = 0; k < argument.count; ++k) out.push(given.tokens[argument.first + k]);
      } else {
        expand_argument(given, argument, out);
      }
      if (out.size() == start) out.push({});
      spend(out.size() - start);
      if (!pastes_left) continue;
      // GNU's ", ## __VA_ARGS__" joins nothing, and drops the comma if the call has none either.
      if (out[start - 1].word != ","_n) {
        paste(out[start - 1], out[start]);
      } else if (called.variadic && part.partner == called.parameter_count && given.rest_omitted) {
        out[start - 1] = {};
      }
    }
  }

  // "__VA_OPT__" "(" tokens ")"
  constexpr int substitute_optional(const macro& called, int at, int end, const arguments& given, list<token>& out) {
    int close = at + 1;
    for (int depth = 0; close < end; ++close) {
      depth += (bodies_[close].word == "("_n) - (bodies_[close].word == ")"_n);
      if (depth <= 0) break;
    }
    list<token> rest;
    expand_argument(given, given.each.back(), rest);
    if (!rest.empty()) substitute(called, {at + 2, close - at - 2}, given, out);
    return close;
  }

  /// Leaves the joined token on the right, where a further `##` looks for it.
  constexpr void paste(token& left, token& right) {
    if (left.kind == token_kind::end) return;
    if (right.kind == token_kind::end) {
      right = left;
      left = {};
      return;
    }
    const int start = stream_.pasted.size;
    for (const spelling half : {stream_.spell(left, files_), stream_.spell(right, files_)})
      for (int i = 0; i < half.size; ++i) stream_.pasted.add(half.bytes[i]);
    const int length = stream_.pasted.add(0) - start;
    const bool certain = left.kind != token_kind::undecided && right.kind != token_kind::undecided;
    right = lexer({"", stream_.pasted.items + start, length}, pasted_text).next();
    if (!certain || right.length != length) give_up(right);
    right.offset = start;
    left = {};
  }

  token_stream& stream_;
  source_files files_;
  pool<macro> macros_;
  pool<token> bodies_;
  table<int> by_name_;
  bool mentioned_[filter_size]{};
  int depth_ = 0;
  int work_ = 0;
};

}  // namespace sheen::generator
