// Works out the answer to each `topic`, so that the front end never searches the text.
//
// Without types, a declarator cannot be told from every other name. So the lists of names hold each that may be one:
// the front end then asks reflection in vain, but never fails to ask.
#include <sheen/generator/source/skipping.hpp>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "unit.hpp"

namespace sheen::scan {
namespace {

/// A namespace or a class.
struct scope_facts {
  name key = 0;
  name word = 0;
  name outermost = 0;  ///< The word of the namespace around all the others.
  bool is_inline = false;
  bool is_local = false;  ///< It is inside a function or an initialiser, where only the front end can see it.
};

using word_and_number = std::pair<name, name>;

struct pair_hash {
  std::size_t operator()(const word_and_number& pair) const { return pair.first + pair.second; }
};

class name_finder {
 public:
  explicit name_finder(unit& text)
      : text_(text),
        tokens_(text.tokens.data()),
        scopes_(text.entries.size()),
        definitions_(definitions_by_tokens(text)) {
    std::unordered_map<name, int> numbers;
    for (const source_file& file : text.files) {
      const auto [known, is_new] = numbers.emplace(name_of(file_name_of(file.path)), numbers.size());
      if (is_new) text.add_answer(topic::file_named, 0, known->first, known->second);
      if (file.has_unread_bodies) text.add_answer(topic::unread_file, 0, known->first, known->second);
      file_names_.push_back(known->second);
    }
  }

  void find() {
    for (index_ = 1; index_ < static_cast<int>(text_.entries.size()); ++index_) {
      const outline_kind around = text_.entries[entry().parent].kind;
      const bool is_member =
          !entry().parent || around == outline_kind::namespace_body || around == outline_kind::class_body;
      scopes_[index_].is_local = !is_member || scopes_[entry().parent].is_local;
      if (scopes_[index_].is_local) continue;
      follow_linkage();
      switch (entry().kind) {
        case outline_kind::namespace_body: note_namespace(); break;
        case outline_kind::using_directive: note_in_spaces(topic::directives, 0, index_); break;
        case outline_kind::using_enum:
        case outline_kind::using_declaration: note_using(); break;
        default: note_declaration();
      }
    }
    for (int at = 1; at < text_.end(); ++at)
      if (tokens_[at].word == "["_n && may_start_lambda(at)) note_on_line(at, 0, at);
  }

 private:
  [[nodiscard]] const outline_entry& entry() const { return text_.entries[index_]; }
  [[nodiscard]] bool is_class(int which) const { return text_.entries[which].kind == outline_kind::class_body; }
  [[nodiscard]] bool is_users() const { return text_.files[tokens_[entry().first].file].home == origin::user; }

  /// Calls `note(key, inner)` for the namespace around the entry, and for each that it is inline in.
  /// `inner` is the innermost inline namespace on the way there, or 0.
  template <class Note> void for_each_space(Note note) const {
    int space = entry().parent;
    while (is_class(space)) space = text_.entries[space].parent;
    for (int inner = 0;; space = text_.entries[space].parent) {
      const scope_facts& facts = scopes_[space];
      note(facts.key, inner);
      if (!facts.is_inline) return;
      if (!inner) inner = space;
    }
  }

  void note_in_spaces(topic about, name word, int value) {
    for_each_space([&](name key, int) { text_.add_answer(about, key, word, value); });
  }

  /// Reflection locates a qualified name at its `start`.
  void note_on_line(int at, name word, int start) {
    const token& own = tokens_[at];
    text_.add_answer(topic::on_line, line_key(file_names_[own.file], own.line), word, at);
    if (tokens_[start].line != own.line)
      text_.add_answer(topic::on_line, line_key(file_names_[own.file], tokens_[start].line), word, at);
  }

  /// Moves on to the current entry.
  void follow_linkage() {
    for (; linkage_at_ <= entry().first; ++linkage_at_) {
      if (tokens_[linkage_at_].word != "extern"_n || tokens_[linkage_at_ + 1].kind != token_kind::string) continue;
      const token& next = tokens_[linkage_at_ + 2];
      if (text_.spellings[tokens_[linkage_at_ + 1].spelling] != "\"C++\"")
        c_linkage_end_ = std::max(c_linkage_end_, next.word == "{"_n ? next.partner : entry().last);
    }
  }

  void note_member_of_space(int at, name word) {
    if (at <= c_linkage_end_) text_.add_answer(topic::c_linkage, 0, word, at);
    for_each_space([&](name key, int inner) {
      text_.add_answer(topic::names, key, word, at);
      if (!entry().body && (at != entry().name_token || entry().is_friend))
        text_.add_answer(topic::odd_names, key, word, at);
      if (supplied_.insert({word, (key << 32) | scopes_[inner].key}).second)
        text_.add_answer(topic::suppliers, key, word, inner);
    });
  }

  /// `outermost` and `space` are the words of the namespaces that a name is declared in.
  void note_addition(name outermost, name space, name word) {
    if ((outermost != "std"_n && outermost != "sheen"_n) || !is_users() || entry().is_friend) return;
    text_.add_answer(topic::additions, space, word, index_);
    text_.adds_to_sheen |= outermost == "sheen"_n;
  }

  void note_namespace() {
    const outline_entry& own = entry();
    const scope_facts& outer = scopes_[own.parent];
    const auto [known, is_first] = spaces_.emplace(std::pair(own.word, outer.key), index_);
    if (is_first) text_.add_answer(topic::inner_space, outer.key, own.word, index_);
    scope_facts& made = scopes_[index_] = {known->second, own.word, own.parent ? outer.outermost : own.word};
    // Only the first definition has to say so.
    const bool says_inline = tokens_[own.first].word == "inline"_n || tokens_[own.name_token - 1].word == "inline"_n;
    if (says_inline && inline_spaces_.insert(made.key).second) text_.add_answer(topic::is_inline, made.key, 0, index_);
    made.is_inline = inline_spaces_.contains(made.key);
    if (!own.word && !made.is_inline && unnamed_spaces_.insert(made.key).second)
      note_in_spaces(topic::directives, 0, index_);
    if (!own.word) return;
    note_on_line(own.name_token, own.word, own.name_token);
    note_member_of_space(own.name_token, own.word);
  }

  void note_using() {
    const outline_entry& own = entry();
    if (is_class(own.parent)) return text_.add_answer(topic::member_usings, own.parent, 0, index_);
    if (own.kind == outline_kind::using_enum) return note_in_spaces(topic::enum_usings, 0, index_);
    for (int at = own.name_token + 1; at < own.last; ++at) {
      const name next = tokens_[at + 1].word;
      const bool ends_name = tokens_[at].kind == token_kind::identifier && (next == ","_n || next == ";"_n);
      if (!ends_name && tokens_[at].word != "operator"_n) continue;
      note_in_spaces(topic::suppliers, word_at(at), index_);
      note_addition(scopes_[own.parent].outermost, scopes_[own.parent].word, word_at(at));
    }
  }

  /// The name that starts at a token. Reflection calls a literal operator by its suffix.
  [[nodiscard]] name word_at(int at) const {
    if (tokens_[at].word != "operator"_n) return tokens_[at - 1].word == "~"_n ? destructor_name : tokens_[at].word;
    if (tokens_[at + 1].kind != token_kind::string) return operator_name(tokens_, at, at);
    const std::string_view text = text_.spellings[tokens_[at + 1].spelling];
    return text.size() > 2 ? name_of(text.substr(2)) : tokens_[at + 2].word;
  }

  void note_declaration() {
    const outline_entry& own = entry();
    if (own.kind == outline_kind::class_body) {
      scopes_[index_] = {static_cast<name>(index_), own.word, scopes_[own.parent].outermost};
      note_on_line(own.body, 0, own.body);
      if (own.word && is_users()) text_.add_answer(topic::user_types, 0, own.word, index_);
    }
    text_.has_imports |= tokens_[own.first].word == "import"_n && !own.parent && own.kind == outline_kind::other;
    qualifier_ = 0;
    note_declarators(own.first, own.kind == outline_kind::function && own.body ? own.body : own.last + 1, 0);
    if (own.kind == outline_kind::function) note_function();
  }

  void note_function() {
    const outline_entry& own = entry();
    const bool is_template = tokens_[own.first].word == "template"_n;
    if (own.is_friend) text_.add_answer(topic::friends, own.parent, own.word, index_);
    if (is_template && tokens_[own.first + 2].word == ">"_n) {
      text_.add_answer(topic::specializations, 0, own.word, index_);
    } else if (is_template && own.body && qualifier_) {
      text_.add_answer(topic::outside_class, qualifier_, own.word, index_);
    }
    if (is_template && own.body) text_.add_answer(topic::templates, text_.entries[own.parent].word, own.word, index_);
    if (own.body && scopes_[own.parent].word == "std"_n && tokens_[own.name_token].word == "operator"_n && !qualifier_)
      note_standard_operator();
    if (own.body) return;
    if (!own.is_friend) note_prototype();
    for (int at = own.name_token + 1; at < own.last; at = after_group(tokens_, at))
      if (starts_contract(tokens_, at)) return text_.add_answer(topic::with_contracts, 0, own.word, index_);
  }

  /// There are hundreds of each symbol, and only those that name an operand's class can apply.
  void note_standard_operator() {
    int open = 0;
    operator_name(tokens_, entry().name_token, open);
    while (tokens_[open].word == "["_n) open = after_group(tokens_, open);
    std::unordered_set<name> noted;
    for (int at = open; at < tokens_[open].partner; ++at)
      if (tokens_[at].kind == token_kind::identifier && text_.spellings[tokens_[at].spelling][0] != '_' &&
          noted.insert(tokens_[at].word).second)
        text_.add_answer(topic::std_operators, tokens_[at].word, entry().word, index_);
  }

  void note_prototype() {
    const outline_entry& own = entry();
    const name scope = scopes_[own.parent].key;
    text_.add_answer(topic::prototypes, scope, own.word, index_);
    if (mentions(tokens_, own.first, own.last, "="_n)) text_.add_answer(topic::with_defaults, scope, own.word, index_);
    if (const int definition = definitions_[index_]) {
      text_.add_answer(topic::same_head, text_.entries[definition].name_token, 0, own.name_token);
    } else {
      text_.add_answer(topic::unpaired, scope, own.word, index_);
    }
  }

  /// Notes the names from `at` up to `end` that may be declared there.
  void note_declarators(int at, int end, int depth) {
    bool in_initializer = false;
    int enum_key = 0;
    while (at < end) {
      const token& next = tokens_[at];
      const name before = tokens_[at - 1].word;
      if (next.kind == token_kind::identifier || next.word == "operator"_n) {
        const bool may_declare = !in_initializer || before == ","_n || before == "*"_n || before == "&"_n;
        at = may_declare ? note_name(at, in_initializer) : at + 1;
        continue;
      }
      if (next.word == "<"_n && (before == "template"_n || !in_initializer)) {
        at = std::max(at + 1, after_angles(tokens_, at));
        continue;
      }
      in_initializer |= next.word == "="_n;
      if (next.word == "enum"_n) enum_key = at;
      if (next.word == "{"_n && enum_key) note_enumerators(std::exchange(enum_key, 0), at);
      if (next.partner > at && depth < 8 && holds_declarators(at, in_initializer))
        note_declarators(at + 1, next.partner, depth + 1);
      at = after_group(tokens_, at);
    }
  }

  /// As in "int (*f)(int)", "T (x);" and "auto [a, b] = c".
  [[nodiscard]] bool holds_declarators(int open, bool in_initializer) const {
    const name before = tokens_[open - 1].word;
    const name first = tokens_[open + 1].word;
    if (tokens_[open].word == "["_n)
      return first != "["_n && (before == "auto"_n || before == "&"_n || before == "&&"_n);
    if (tokens_[open].word != "("_n || (in_initializer && before != ","_n) || before == "__attribute__"_n) return false;
    const name after = tokens_[tokens_[open].partner + 1].word;
    return tokens_[open + 1].kind == token_kind::punctuator || after == "("_n || after == "["_n ||
           (tokens_[open].partner == open + 2 && entry().kind != outline_kind::function) ||
           (entry().name_token > open && entry().name_token < tokens_[open].partner);
  }

  /// Passes the name that starts at a token, which may be qualified.
  int note_name(int start, bool in_initializer) {
    const int first = in_initializer ? start : last_part(tokens_, start);
    const int at = first + (tokens_[first].word == "~"_n || tokens_[first].word == "template"_n);
    int next = at + 1;
    if (tokens_[at].word == "operator"_n) {
      operator_name(tokens_, at, next);
    } else if (tokens_[at].kind != token_kind::identifier || !may_be_declared(at, tokens_[start - 1].word)) {
      return std::max(at, start + 1);
    }
    const name word = word_at(at);
    const scope_facts& around = scopes_[entry().parent];
    note_on_line(first, word, start);
    if (first != start) {
      if (at != entry().name_token && entry().kind != outline_kind::other) return next;
      qualifier_ = qualifier_before(start, first);
      if (tokens_[entry().first].word != "typedef"_n && !is_class(entry().parent) && ends_declarator(at))
        note_addition(entry().parent ? around.outermost : tokens_[start].word, qualifier_, word);
    } else if (!is_class(entry().parent) || entry().is_friend || is_in_anonymous_union() || is_elaborated(at)) {
      note_member_of_space(at, word);
      if (ends_declarator(at)) note_addition(around.outermost, around.word, word);
    }
    return next;
  }

  /// False if the name can only be that of a type which is being used.
  [[nodiscard]] bool may_be_declared(int at, name before) const {
    const token& next = tokens_[at + 1];
    if (before == "struct"_n || before == "class"_n || before == "union"_n || at == entry().name_token) return true;
    return next.kind != token_kind::identifier && next.word != "*"_n && next.word != "&"_n && next.word != "&&"_n &&
           next.word != "const"_n && next.word != "operator"_n;
  }

  /// Stricter than that: a template's arguments must be followed by what only follows a declarator.
  [[nodiscard]] bool ends_declarator(int at) const {
    if (entry().kind != outline_kind::other) return at == entry().name_token;
    // Libraries declare the standard's own classes, to spare an #include.
    const name key = tokens_[at - 1].word;
    if ((key == "struct"_n || key == "class"_n) && tokens_[at + 1].word == ";"_n) return false;
    const name next = tokens_[tokens_[at + 1].word == "<"_n ? after_angles(tokens_, at + 1) : at + 1].word;
    return next == "="_n || next == "{"_n || next == "["_n || next == ";"_n;
  }

  [[nodiscard]] name qualifier_before(int start, int last) const {
    name found = 0;
    for (int at = start; at < last; at = tokens_[at].word == "<"_n ? after_angles(tokens_, at) : at + 1)
      if (tokens_[at].kind == token_kind::identifier) found = tokens_[at].word;
    return found;
  }

  /// As in "struct node* next;", which declares the class in the namespace even from inside another.
  [[nodiscard]] bool is_elaborated(int at) const {
    const name key = tokens_[at - 1].word;
    const name next = tokens_[at + 1].word;
    return (key == "struct"_n || key == "class"_n || key == "union"_n) && (next == "*"_n || next == "&"_n);
  }

  [[nodiscard]] bool is_in_anonymous_union() const {
    const outline_entry& around = text_.entries[entry().parent];
    return !around.word && around.last == tokens_[around.body].partner + 1 && !is_class(around.parent);
  }

  void note_enumerators(int key, int open) {
    const bool is_scoped = tokens_[key + 1].word == "class"_n || tokens_[key + 1].word == "struct"_n;
    const token& own_name = tokens_[key + 1 + is_scoped];
    if (own_name.kind == token_kind::identifier && is_users())
      text_.add_answer(topic::user_types, 0, own_name.word, index_);
    note_on_line(open, 0, key);
    for (int at = open + 1; at < tokens_[open].partner; at = after_group(tokens_, at)) {
      if (tokens_[at].kind != token_kind::identifier || (at != open + 1 && tokens_[at - 1].word != ","_n)) continue;
      note_on_line(at, tokens_[at].word, at);
      if (!is_scoped && !is_class(entry().parent)) note_member_of_space(at, tokens_[at].word);
    }
  }

  [[nodiscard]] bool may_start_lambda(int open) const {
    const token& before = tokens_[open - 1];
    const token& after = tokens_[tokens_[open].partner + 1];
    if (before.kind == token_kind::identifier || before.word == "]"_n || before.word == "operator"_n ||
        tokens_[open + 1].word == "["_n || (before.word == "["_n && after.word == "]"_n))
      return false;
    return opens_bracket(after.word) || after.word == "<"_n || after.word == "->"_n ||
           after.kind == token_kind::keyword;
  }

  unit& text_;
  const token* tokens_;
  std::vector<int> file_names_;      ///< As `topic::file_named` numbers them.
  std::vector<scope_facts> scopes_;  ///< Beside each entry.
  std::vector<int> definitions_;
  std::unordered_set<name> inline_spaces_, unnamed_spaces_;
  std::unordered_set<word_and_number, pair_hash> supplied_;
  std::unordered_map<word_and_number, name, pair_hash> spaces_;
  int index_ = 0;
  int linkage_at_ = 1, c_linkage_end_ = 0;
  name qualifier_ = 0;  ///< The word before the entry's own name, if that is qualified.
};

}  // namespace

void find_names(unit& text) { name_finder(text).find(); }

}  // namespace sheen::scan
