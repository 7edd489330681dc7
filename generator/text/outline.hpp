// Splits a token stream into the declarations of its namespaces and classes, without looking into bodies. This shows
// what reflection hides: template headers, friends, using-declarations, and what was declared before what.
#pragma once

#include <sheen/generator/text/token_stream.hpp>

namespace sheen::generator {

enum class outline_kind : std::uint8_t {
  other,
  namespace_body,
  class_body,
  function,
  using_directive,
  using_declaration,
  using_enum,
};

struct outline_entry {
  outline_kind kind;
  bool is_friend;
  bool undecided;  ///< Inside an #if that cannot be decided.
  int parent;      ///< The entry of the enclosing namespace or class, or 0.
  int first;       ///< The first token, which for a template is its header's.
  int name_token;
  name word;
  int body;  ///< The opening brace, or 0.
  int last;
  int namesake = 0;  ///< The previous entry in this one's chain of `outline::by_name`.
};

/// Entries are in the order of their first tokens. Entry 0 is unused.
struct outline {
  bounded_list<outline_entry, 1 << 16> entries;
  bounded_list<int, 1 << 14> usings;  ///< And inline namespaces.
  bounded_list<int, 1 << 14> friends;

  /// The last function entry whose word has this remainder.
  static constexpr int chain_count = 509;
  int by_name[chain_count]{};

  /// The innermost entry that holds a token, or 0.
  [[nodiscard]] constexpr int entry_at(int token_index) const {
    int low = 0;
    for (int high = entries.size; low + 1 < high;) {
      const int middle = (low + high) / 2;
      entries.items[middle].first <= token_index ? low = middle : high = middle;
    }
    while (low != 0 && entries.items[low].last < token_index) low = entries.items[low].parent;
    return low;
  }
};

/// The token after the one at `at`, or after the bracketed group that starts there.
constexpr int after_group(const token* tokens, int at) {
  return (tokens[at].partner > at ? tokens[at].partner : at) + 1;
}

/// Whether the name at `at` is a value parameter of the template header that starts at `open`, as in "<int N, ...".
constexpr bool names_value_parameter(const token* tokens, int open, int at) {
  for (int i = open + 2; i < at && i < open + 64; ++i) {
    const token& type = tokens[i - 1];
    const bool follows_type = (type.kind == token_kind::identifier || type.kind == token_kind::keyword) &&
                              type.word != "class"_n && type.word != "typename"_n;
    if (tokens[i].word == tokens[at].word && follows_type &&
        (tokens[i + 1].word == ","_n || tokens[i + 1].word == "="_n))
      return true;
  }
  return false;
}

/// The token after the ">" that matches the "<" at `at`, or 0. Without types, any name may be a template's.
constexpr int after_angles(const token* tokens, int at) {
  const int open = at;
  const bool is_header = tokens[open - 1].word == "template"_n;
  int depth = 1;
  for (++at; tokens[at].kind != token_kind::end; at = after_group(tokens, at)) {
    const name word = tokens[at].word;
    if (word == ";"_n || closes_bracket(word)) return 0;
    if (word == "<"_n && (tokens[at - 1].kind == token_kind::identifier || tokens[at - 1].word == "template"_n))
      depth += !is_header || !names_value_parameter(tokens, open, at - 1);
    depth -= word == ">"_n ? 1 : word == ">>"_n ? 2 : 0;
    if (depth <= 0) return at + 1;
  }
  return 0;
}

/// The name of the operator function whose `operator` keyword is at `at`, and the token after that name.
constexpr name operator_name(const token* tokens, int at, int& next) {
  const token& symbol = tokens[at + 1];
  next = at + 1;
  if (symbol.kind == token_kind::end) return conversion_name;
  if (symbol.word == "("_n || symbol.word == "["_n) {
    next = after_group(tokens, next);
    return symbol.word == "("_n ? "()"_n : "[]"_n;
  }
  if (symbol.kind != token_kind::punctuator || symbol.word == "::"_n) return conversion_name;
  ++next;
  return symbol.word;
}

/// The token after the requires-clause whose keyword is at `at`.
constexpr int after_requires_clause(const token* tokens, int at) {
  do {
    ++at;
    if (tokens[at].word == "requires"_n) at = tokens[at + 1].word == "("_n ? after_group(tokens, at + 1) : at + 1;
    if (opens_bracket(tokens[at].word)) {
      at = after_group(tokens, at);
      continue;
    }
    for (bool more = true; more && tokens[at].kind != token_kind::end; at += more) {
      if (tokens[at].word != "::"_n) ++at;
      if (const int after = tokens[at].word == "<"_n ? after_angles(tokens, at) : 0) at = after;
      more = tokens[at].word == "::"_n;
    }
  } while (tokens[at].word == "&&"_n || tokens[at].word == "||"_n);
  return at;
}

/// Whether `pre` or `post` starts a contract at `at`, which is after a function's parameters.
constexpr bool starts_contract(const token* tokens, int at) {
  if (tokens[at].word != "pre"_n && tokens[at].word != "post"_n) return false;
  const name before = tokens[at - 1].word;
  return before != "->"_n && before != "::"_n && (tokens[at + 1].word == "("_n || tokens[at + 1].word == "["_n);
}

class outliner {
 public:
  constexpr outliner(const token_stream& stream, outline& result)
      : stream_(stream), tokens_(stream.tokens.items), result_(result) {
    result_.entries.add({});
    read_members(0, 1, stream.tokens.size - 1);
  }

 private:
  static constexpr int depth_limit = 64;

  constexpr void read_members(int parent, int at, int end) {
    const scoped_value nested(depth_, depth_ + 1);
    while (at < end && depth_ <= depth_limit) {
      const token& first = tokens_[at];
      const name word = first.word;
      if (first.kind == token_kind::undecided || word == ";"_n || closes_bracket(word)) {
        ++at;
      } else if ((word == "catch"_n && tokens_[at + 1].word == "("_n) ||
                 (word == "consteval"_n && tokens_[at + 1].word == "{"_n)) {
        at = after_group(tokens_, word == "catch"_n ? after_group(tokens_, at + 1) : at + 1);
      } else if (word == "public"_n || word == "private"_n || word == "protected"_n) {
        at += 2;
      } else if (word == "extern"_n && tokens_[at + 1].kind == token_kind::string && tokens_[at + 2].word == "{"_n) {
        at += 3;
      } else if (word == "namespace"_n || (word == "inline"_n && tokens_[at + 1].word == "namespace"_n)) {
        at = read_namespace(parent, at, end);
      } else {
        at = read_declaration(parent, at, end);
      }
    }
  }

  constexpr int add(outline_kind kind, int parent, int first) {
    const auto& bounds = stream_.undecided_bounds;
    while (bounds_passed_ < bounds.size && bounds.items[bounds_passed_] <= first) ++bounds_passed_;
    return result_.entries.add({kind, false, bounds_passed_ % 2 == 1, parent, first, 0, 0, 0, first});
  }

  // namespace: "namespace" [name {"::" name}] "{" members "}". Each name gets an entry.
  constexpr int read_namespace(int parent, int at, int end) {
    int open = at;
    while (open < end && tokens_[open].word != "{"_n && tokens_[open].word != ";"_n) open = after_group(tokens_, open);
    if (open >= end || tokens_[open].word != "{"_n) return open + 1;
    const int close = tokens_[open].partner ? tokens_[open].partner : end - 1;
    const int outer = parent;
    for (int i = at; i <= open; i = after_group(tokens_, i)) {
      const bool is_name = tokens_[i].kind == token_kind::identifier;
      if (!is_name && (i < open || parent != outer)) continue;
      parent = add(outline_kind::namespace_body, parent, at);
      outline_entry& entry = result_.entries.items[parent];
      entry.word = is_name ? tokens_[i].word : 0;
      entry.name_token = i;
      entry.body = open;
      entry.last = close;
      if (tokens_[at].word == "inline"_n || tokens_[i - 1].word == "inline"_n) result_.usings.add(parent);
    }
    read_members(parent, open + 1, tokens_[open].partner ? close : end);
    return close + 1;
  }

  /// What is known so far of the declaration being read.
  struct progress {
    int class_key = 0;
    bool after_equals = false;
    bool after_colon = false;
  };

  constexpr int read_declaration(int parent, int at, int end) {
    const int index = add(outline_kind::other, parent, at);
    outline_entry& entry = result_.entries.items[index];
    progress seen;
    while (at < end) {
      const token& next = tokens_[at];
      if (next.word == ";"_n) break;
      if (next.word == "{"_n && read_braces(index, at, seen)) {
        at = after_group(tokens_, at) - 1;
        break;
      }
      if (next.kind == token_kind::keyword && at > entry.first && follows_unseen_macro(entry, at)) {
        --at;
        break;
      }
      at = next.kind == token_kind::identifier || seen.after_equals ? after_group(tokens_, at)
                                                                    : read_part(index, at, seen);
    }
    entry.last = at < end ? at : end - 1;
    if (entry.kind != outline_kind::function) return at + 1;
    if (entry.is_friend) result_.friends.add(index);
    int& chain = result_.by_name[entry.word % outline::chain_count];
    entry.namesake = chain;
    chain = index;
    return at + 1;
  }

  /// Whether the keyword at `at` starts a declaration, after a macro of an unseen header that needed no semicolon.
  [[nodiscard]] constexpr bool follows_unseen_macro(const outline_entry& entry, int at) const {
    const name word = tokens_[at].word;
    if (word == "namespace"_n) return tokens_[at - 1].word != "using"_n;
    if (entry.name_token != entry.first || tokens_[at - 1].partner != entry.first + 1) return false;
    return entry.kind == outline_kind::function && word != "const"_n && word != "volatile"_n && word != "noexcept"_n &&
           word != "requires"_n && word != "try"_n && word != "throw"_n && word != "__attribute__"_n && word != "asm"_n;
  }

  /// Notes what the token at `at` says about a declaration, and gives the next one to look at.
  constexpr int read_part(int index, int at, progress& seen) {
    outline_entry& entry = result_.entries.items[index];
    const bool is_open = entry.kind == outline_kind::other;
    switch (tokens_[at].word) {
      case "("_n:
        if (is_open && encloses_declarator(at)) return at + 1;
        if (is_open) note_function(entry, at);
        break;
      case "<"_n:
        if (const int after = after_angles(tokens_, at)) {
          if (is_open && tokens_[after].word == "("_n) note_function(entry, at);
          return after;
        }
        break;
      case "="_n: seen.after_equals = true; break;
      case ":"_n: seen.after_colon = true; break;
      case "friend"_n: entry.is_friend = true; break;
      case "requires"_n: return after_requires_clause(tokens_, at);
      case "struct"_n:
      case "class"_n:
      case "union"_n:
        if (is_open && tokens_[at - 1].word != "enum"_n) seen.class_key = at;
        break;
      case "using"_n: note_using(index, at); break;
      case "operator"_n:
        if (is_open) {
          entry.kind = outline_kind::function;
          entry.name_token = at;
          entry.word = operator_name(tokens_, at, at);
          return at;
        }
        break;
      default: break;
    }
    return after_group(tokens_, at);
  }

  /// As in "float (max)(float, float)" and "int (&row(int))[3]".
  [[nodiscard]] constexpr bool encloses_declarator(int open) const {
    const int after = after_group(tokens_, open);
    const name before = tokens_[open - 1].word;
    if (before == "decltype"_n || before == "__attribute__"_n || before == "explicit"_n || after == open + 1)
      return false;
    return tokens_[after].word == "("_n || (tokens_[after].word == "["_n && tokens_[after + 1].word != "["_n);
  }

  constexpr void note_function(outline_entry& entry, int after_name) const {
    const bool is_enclosed = after_name - 3 >= entry.first && tokens_[after_name - 1].partner == after_name - 3;
    if (is_enclosed && tokens_[after_name - 4].word != "decltype"_n) --after_name;
    if (after_name == entry.first || tokens_[after_name - 1].kind != token_kind::identifier) return;
    entry.kind = outline_kind::function;
    entry.name_token = after_name - 1;
    entry.word = tokens_[after_name - 1].word;
  }

  constexpr void note_using(int index, int at) {
    const token& next = tokens_[at + 1];
    if (next.kind == token_kind::end) return;
    if (next.kind == token_kind::identifier && (tokens_[at + 2].word == "="_n || tokens_[at + 2].word == "["_n)) return;
    outline_entry& entry = result_.entries.items[index];
    entry.kind = next.word == "namespace"_n ? outline_kind::using_directive
                 : next.word == "enum"_n    ? outline_kind::using_enum
                                            : outline_kind::using_declaration;
    entry.name_token = at;
    result_.usings.add(index);
  }

  /// Gives whether the braces are a function's body, and so end the declaration.
  constexpr bool read_braces(int index, int at, const progress& seen) {
    outline_entry& entry = result_.entries.items[index];
    if (seen.after_equals) return false;
    if (entry.kind == outline_kind::function) {
      const token& before = tokens_[at - 1];
      const bool initializes_member =
          seen.after_colon && before.word != ")"_n && before.word != "}"_n && before.word != "..."_n;
      if (!initializes_member) entry.body = at;
      return !initializes_member;
    }
    if (entry.kind != outline_kind::other || !seen.class_key || !tokens_[at].partner) return false;
    entry.kind = outline_kind::class_body;
    entry.body = at;
    for (int i = seen.class_key + 1; i < at && tokens_[i].word != ":"_n; i = after_group(tokens_, i)) {
      if (tokens_[i].word == "<"_n) {
        i = after_angles(tokens_, i);
        if (i == 0 || i >= at || tokens_[i].word != "::"_n) break;
      }
      if (tokens_[i].kind == token_kind::identifier && tokens_[i].word != "final"_n) entry.name_token = i;
    }
    entry.word = tokens_[entry.name_token].word;
    read_members(index, at + 1, tokens_[at].partner);
    return false;
  }

  const token_stream& stream_;
  const token* tokens_;
  outline& result_;
  int bounds_passed_ = 0;
  int depth_ = 0;
};

}  // namespace sheen::generator
