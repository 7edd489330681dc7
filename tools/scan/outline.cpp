// Splits the tokens into the declarations of namespaces and classes, and finds the classes in bodies. This shows what
// reflection hides: template headers, friends, using-declarations, and what was declared before what.
#include <sheen/generator/source/skipping.hpp>
#include <sheen/generator/support/list.hpp>

#include "unit.hpp"

namespace sheen::scan {
namespace {

class outliner {
 public:
  explicit outliner(unit& text) : tokens_(text.tokens.data()), entries_(text.entries) {
    entries_.assign(1, {});
    read_members(0, 1, text.end());
  }

 private:
  static constexpr int depth_limit = 64;

  void read_members(int parent, int at, int end) {
    const scoped_value nested(depth_, depth_ + 1);
    while (at < end && depth_ <= depth_limit) {
      const token& first = tokens_[at];
      const name word = first.word;
      // The braces of `export` and `extern "C"` make no scope.
      if (first.kind == token_kind::unreadable || word == ";"_n || word == "export"_n || word == "{"_n ||
          closes_bracket(word)) {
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

  int add(outline_kind kind, int parent, int first) {
    entries_.push_back({kind, false, parent, first, 0, 0, first, 0});
    return static_cast<int>(entries_.size()) - 1;
  }

  // namespace: "namespace" [name {"::" name}] "{" members "}". Each name gets an entry.
  int read_namespace(int parent, int at, int end) {
    int open = at;
    while (open < end && tokens_[open].word != "{"_n && tokens_[open].word != ";"_n) open = after_group(tokens_, open);
    if (open >= end || tokens_[open].word != "{"_n) return read_declaration(parent, at, end);
    const int close = tokens_[open].partner;
    const int outer = parent;
    for (int i = at; i <= open; i = after_group(tokens_, i)) {
      const bool is_name = tokens_[i].kind == token_kind::identifier;
      if (!is_name && (i < open || parent != outer)) continue;
      parent = add(outline_kind::namespace_body, parent, at);
      outline_entry& entry = entries_[parent];
      entry.word = is_name ? tokens_[i].word : 0;
      entry.name_token = i;
      entry.body = open;
      entry.last = close;
    }
    read_members(parent, open + 1, close);
    return close + 1;
  }

  /// What is known so far of the declaration being read.
  struct progress {
    int class_key = 0;
    int after_requires = 0;
    bool after_equals = false;
    bool after_colon = false;
  };

  int read_declaration(int parent, int at, int end) {
    const int index = add(outline_kind::other, parent, at);
    progress seen;
    while (at < end) {
      const token& next = tokens_[at];
      if (next.word == ";"_n) break;
      const bool ends_function = next.word == "{"_n && read_braces(index, at, seen);
      if (next.word == "{"_n && (ends_function || entries_[index].body != at)) read_local_classes(index, at);
      if (ends_function) {
        at = after_group(tokens_, at) - 1;
        break;
      }
      // If a declaration has been misread, the harm ends here.
      if (at > entries_[index].first && at != seen.after_requires && starts_another(index, at)) {
        --at;
        break;
      }
      at = next.kind == token_kind::identifier || seen.after_equals ? after_group(tokens_, at)
                                                                    : read_part(index, at, seen);
    }
    entries_[index].last = at < end ? at : end - 1;
    return at + 1;
  }

  /// The entry of such a class ends with its brace.
  void read_local_classes(int parent, int open) {
    for (int at = open + 1, close = tokens_[open].partner; at < close; ++at) {
      const name word = tokens_[at].word;
      if ((word != "struct"_n && word != "class"_n && word != "union"_n) || tokens_[at - 1].word == "enum"_n) continue;
      const bool is_named = tokens_[at + 1].kind == token_kind::identifier;
      const int body = at + 1 + is_named + (is_named && tokens_[at + 2].word == "final"_n);
      if (tokens_[body].word != "{"_n) continue;
      const int index = add(outline_kind::class_body, parent, at);
      const int last = tokens_[body].partner;
      entries_[index] = {outline_kind::class_body, false, parent, at,
                         is_named ? at + 1 : 0,    body,  last,   is_named ? tokens_[at + 1].word : 0};
      read_members(index, body + 1, last);
      at = last;
    }
  }

  /// Whether a word follows braces where only a punctuator could, as after a body that was taken for an initialiser.
  [[nodiscard]] bool starts_another(int index, int at) const {
    const token& next = tokens_[at];
    if (next.word == "namespace"_n) return tokens_[at - 1].word != "using"_n;
    if (tokens_[at - 1].word != "}"_n || next.kind == token_kind::punctuator) return false;
    return entries_[index].kind != outline_kind::class_body &&
           !mentions(tokens_, entries_[index].first, tokens_[at - 1].partner, "enum"_n);
  }

  /// Notes what the token at `at` says about a declaration, and gives the next one to look at.
  int read_part(int index, int at, progress& seen) {
    outline_entry& entry = entries_[index];
    const bool is_open = entry.kind == outline_kind::other;
    switch (tokens_[at].word) {
      case "("_n:
        if (is_open && encloses_declarator(at)) return at + 1;
        if (is_open) note_function(entry, at);
        break;
      case "<"_n:
        if (const int after = after_angles(tokens_, at)) {
          if (is_open && tokens_[after].word == "("_n && !encloses_declarator(after)) note_function(entry, at);
          return after;
        }
        break;
      case "="_n: seen.after_equals = true; break;
      case ":"_n: seen.after_colon = true; break;
      case "friend"_n: entry.is_friend = true; break;
      case "requires"_n: return seen.after_requires = after_requires_clause(tokens_, at);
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
  [[nodiscard]] bool encloses_declarator(int open) const {
    const int after = after_group(tokens_, open);
    const name before = tokens_[open - 1].word;
    if (before == "decltype"_n || before == "__attribute__"_n || before == "__typeof__"_n || before == "alignas"_n ||
        before == "explicit"_n || after == open + 1)
      return false;
    return tokens_[after].word == "("_n || (tokens_[after].word == "["_n && tokens_[after + 1].word != "["_n);
  }

  void note_function(outline_entry& entry, int after_name) const {
    // As in "f [[nodiscard]] (int)".
    while (tokens_[after_name - 1].word == "]"_n && tokens_[tokens_[after_name - 1].partner + 1].word == "["_n)
      after_name = tokens_[after_name - 1].partner;
    const bool is_enclosed = after_name - 3 >= entry.first && tokens_[after_name - 1].partner == after_name - 3;
    if (is_enclosed && tokens_[after_name - 4].word != "decltype"_n) --after_name;
    if (after_name == entry.first || tokens_[after_name - 1].kind != token_kind::identifier) return;
    entry.kind = outline_kind::function;
    entry.name_token = after_name - 1;
    entry.word = tokens_[after_name - 2].word == "~"_n ? destructor_name : tokens_[after_name - 1].word;
  }

  void note_using(int index, int at) {
    const token& next = tokens_[at + 1];
    if (next.kind == token_kind::end) return;
    if (next.kind == token_kind::identifier && (tokens_[at + 2].word == "="_n || tokens_[at + 2].word == "["_n)) return;
    outline_entry& entry = entries_[index];
    entry.kind = next.word == "namespace"_n ? outline_kind::using_directive
                 : next.word == "enum"_n    ? outline_kind::using_enum
                                            : outline_kind::using_declaration;
    entry.name_token = at;
  }

  /// Gives whether the braces are a function's body, and so end the declaration.
  bool read_braces(int index, int at, const progress& seen) {
    outline_entry& entry = entries_[index];
    if (seen.after_equals) return false;
    if (entry.kind == outline_kind::function) {
      const token& before = tokens_[at - 1];
      const bool initializes_member =
          seen.after_colon && before.word != ")"_n && before.word != "}"_n && before.word != "..."_n;
      if (!initializes_member) entry.body = at;
      return !initializes_member;
    }
    if (entry.kind != outline_kind::other || !seen.class_key) return false;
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

  const token* tokens_;
  std::vector<outline_entry>& entries_;
  int depth_ = 0;
};

}  // namespace

void find_declarations(unit& text) { const outliner reader(text); }

}  // namespace sheen::scan
