// Turns a file into a token stream: follows includes of embedded headers, expands macros and pairs brackets.
//
// Every branch of an #if that cannot be decided is kept, between undecided tokens. A function that lies wholly in one
// branch can then be read, since reflection says where it is; reading across the directive is refused.
#pragma once

#include <sheen/generator/text/condition.hpp>
#include <sheen/generator/text/path.hpp>

namespace sheen::generator {

class preprocessor {
 public:
  constexpr preprocessor(token_stream& stream, source_files files)
      : stream_(stream), files_(files), macros_(stream, files) {
    stream_.tokens.add({});
  }

  constexpr void read_file(int index) {
    if (included_once_.contains(index)) return;
    const scoped_value nested(include_depth_, include_depth_ + 1);
    lexer file(files_.items[index], index);
    token_input input{{}, &file};
    stream_.stretches.add({index, stream_.tokens.size});
    const int outer_groups = groups_.size();
    for (bool has_put_back = false;;) {
      token next = has_put_back ? input.put_back.pop() : file.next();
      if (next.kind == token_kind::end) break;
      if (next.word == "#"_n && file.began_line()) {
        read_directive(file, next, outer_groups);
      } else if (skipping_) {
        continue;
      } else if (!has_put_back && (next.kind == token_kind::punctuator || !macros_.is_mentioned(next.word))) {
        emit(next);
        continue;
      } else if (!macros_.expand(next, input)) {
        next.partner = 0;
        emit(next);
      }
      has_put_back = !input.put_back.empty();
    }
    while (groups_.size() > outer_groups) end_group(file.next());
  }

  constexpr void finish() {
    while (!brackets_.empty()) abandon_bracket();
    token last = stream_.tokens.items[stream_.tokens.size - 1];
    last.kind = token_kind::end;
    last.word = last.partner = 0;
    stream_.tokens.add(last);
  }

 private:
  /// An #if whose #endif is still to come.
  struct group {
    bool outer_skipping;
    bool done;  ///< No later branch is kept.
    bool undecided;
    int open_brackets;
    bool lost = false;  ///< The host compiler may have read the branch that is being skipped.
  };

  static constexpr int include_depth_limit = 32;

  constexpr void emit(const token& next) {
    const int index = stream_.tokens.add(next);
    if (next.kind != token_kind::punctuator) return;
    const name word = next.word;
    if (word == "("_n || word == "["_n || word == "{"_n) {
      brackets_.push(index);
    } else if (word == ")"_n || word == "]"_n || word == "}"_n) {
      close_bracket(index, word == ")"_n ? "("_n : word == "]"_n ? "["_n : "{"_n);
    }
  }

  /// Unseen macros can leave brackets unbalanced. Braces win, so that the harm stays inside one body.
  constexpr void close_bracket(int index, name opener) {
    token* const tokens = stream_.tokens.items;
    while (opener == "{"_n && !brackets_.empty() && tokens[brackets_.back()].word != opener) abandon_bracket();
    if (brackets_.empty() || tokens[brackets_.back()].word != opener) return;
    const int opening = brackets_.pop();
    tokens[opening].partner = index;
    tokens[index].partner = opening;
  }

  /// Later phases may then rely on each "(" and "[" having a partner.
  constexpr void abandon_bracket() {
    token& unclosed = stream_.tokens.items[brackets_.pop()];
    if (unclosed.word == "{"_n) return;
    unclosed.kind = token_kind::undecided;
    unclosed.word = undecided_spelling;
  }

  constexpr void emit_undecided(token directive, name word) {
    directive.kind = token_kind::undecided;
    directive.word = word;
    emit(directive);
  }

  constexpr void read_directive(lexer& file, const token& hash, int outer_groups) {
    const scoped_value directive(file.in_directive, true);
    const token first = file.next();
    const name word = first.kind == token_kind::number ? "line"_n : first.word;
    if (word == "if"_n || word == "ifdef"_n || word == "ifndef"_n) {
      groups_.push({skipping_, skipping_, false, brackets_.size()});
      start_branch(file, hash, word);
    } else if (word == "else"_n || word == "elif"_n || word == "elifdef"_n || word == "elifndef"_n) {
      if (groups_.size() > outer_groups) start_branch(file, hash, word);
    } else if (word == "endif"_n) {
      if (groups_.size() > outer_groups) end_group(hash);
    } else if (!skipping_) {
      obey(file, hash, word);
    } else if (lost_groups_ > 0 && (word == "define"_n || word == "undef"_n)) {
      macros_.set_state(file.next().word, macro_state::uncertain);
    }
    file.skip_line();
  }

  constexpr void obey(lexer& file, const token& hash, name word) {
    if (word == "define"_n && undecided_depth_ == 0) {
      macros_.define(file);
    } else if (word == "define"_n || word == "undef"_n) {
      macros_.set_state(file.next().word, undecided_depth_ ? macro_state::uncertain : macro_state::undefined);
    } else if (word == "include"_n || word == "include_next"_n) {
      include(file, hash);
    } else if (word == "pragma"_n) {
      obey_pragma(file, hash);
    } else if (word == "line"_n) {
      stream_.renumbered = true;
    } else if (word == "embed"_n) {
      emit_undecided(hash, undecided_macro);
    }
  }

  constexpr void obey_pragma(lexer& file, const token& hash) {
    const name word = file.next().word;
    if (word == "once"_n && undecided_depth_ == 0) included_once_.push(hash.file);
    if (word != "pop_macro"_n || file.next().word != "("_n) return;
    const std::string text = to_string(stream_.spell(file.next(), files_));
    if (text.size() > 2) macros_.set_state(name_of(text.data() + 1, text.size() - 2), macro_state::uncertain);
  }

  constexpr condition_value test_branch(lexer& file, name directive) {
    if (directive == "else"_n) return {true, 1};
    if (directive == "if"_n || directive == "elif"_n) return condition_reader(file, macros_, stream_, files_).read();
    const token macro_name = file.next();
    condition_value result = is_defined(macro_name, stream_.spell(macro_name, files_), macros_);
    if (directive == "ifdef"_n || directive == "elifdef"_n) return result;
    if (!result.known && macros_.state(macro_name.word) == macro_state::unheard_of)
      result.known = is_include_guard(file, macro_name.word);
    return {result.known, !result.number};
  }

  /// Whether an #ifndef is the first thing in its file, and goes on to define its macro.
  [[nodiscard]] constexpr bool is_include_guard(lexer file, name macro_name) const {
    if (stream_.stretches.items[stream_.stretches.size - 1].first != stream_.tokens.size) return false;
    file.in_directive = false;
    if (file.next().word != "#"_n || file.next().word != "define"_n || file.next().word != macro_name) return false;
    file.in_directive = true;
    return file.next().kind == token_kind::line_end;
  }

  constexpr void start_branch(lexer& file, const token& hash, name directive) {
    group& current = groups_.back();
    // After a branch that leaves a bracket open, another would spoil the pairing in the rest of the file.
    if (current.undecided && !current.done && brackets_.size() != current.open_brackets) {
      current.done = current.lost = true;
      ++lost_groups_;
    }
    skipping_ = true;
    if (current.done) return;
    const condition_value test = test_branch(file, directive);
    skipping_ = test.known && !test.number;
    current.done = test.known && test.number;
    if (current.undecided) return emit_undecided(hash, undecided_else);
    if (test.known) return;
    current.undecided = true;
    if (undecided_depth_++ == 0) stream_.undecided_bounds.add(stream_.tokens.size);
    emit_undecided(hash, undecided_if);
  }

  constexpr void end_group(const token& hash) {
    const group ended = groups_.pop();
    skipping_ = ended.outer_skipping;
    if (!ended.undecided) return;
    lost_groups_ -= ended.lost;
    if (--undecided_depth_ == 0) stream_.undecided_bounds.add(stream_.tokens.size);
    emit_undecided(hash, undecided_endif);
  }

  constexpr void include(lexer& file, const token& hash) {
    const token first = file.next();
    const bool angled = first.word == "<"_n;
    token last = first;
    while (angled && last.word != ">"_n && last.kind != token_kind::line_end) last = file.next();
    const int length = angled || first.kind == token_kind::string ? last.offset + last.length - first.offset - 2 : 0;
    const std::string header = length > 0 ? to_string({files_.items[hash.file].bytes + first.offset + 1, length}) : "";
    const bool is_standard = angled && is_standard_header(header);
    const int found =
        is_standard || include_depth_ > include_depth_limit ? no_file : find_header(header, hash.file, angled);
    if (found != no_file) {
      read_file(found);
      stream_.stretches.add({hash.file, stream_.tokens.size});
      return;
    }
    stream_.unseen_includes.add({stream_.tokens.size, name_of(header), is_standard});
    for (int family = 0; family < constant_family_count && undecided_depth_ == 0; ++family)
      macros_.has_constants[family] |= defines_family(name_of(header), family);
    const bool is_between_declarations = brackets_.empty();
    if (!is_between_declarations) emit_undecided(hash, undecided_macro);
  }

  static constexpr bool is_standard_header(std::string_view header) {
    // The C++ library's headers have no extension and no folder.
    return header.find_first_of("./") == std::string_view::npos || header.starts_with("sheen/") ||
           is_c_header(name_of(header));
  }

  static constexpr bool is_c_header(name header) {
    return header == "math.h"_n || header == "stdlib.h"_n || header == "stdint.h"_n || header == "stdio.h"_n ||
           header == "stddef.h"_n || header == "string.h"_n || header == "float.h"_n || header == "limits.h"_n ||
           header == "assert.h"_n;
  }

  [[nodiscard]] constexpr int find_header(const std::string& header, int includer, bool angled) const {
    const std::string_view file_name = file_name_of(header);
    if (!angled) {
      path beside(files_.items[includer].path);
      beside.remove_file_name();
      beside.append(header.c_str());
      if (const int found = find_file(files_, beside, file_name); found != no_file) return found;
    }
    return find_file(files_, path(header.c_str()), file_name);
  }

  token_stream& stream_;
  source_files files_;
  macro_table macros_;
  list<group> groups_;
  list<int> brackets_;
  list<int> included_once_;
  bool skipping_ = false;
  int undecided_depth_ = 0;
  int lost_groups_ = 0;
  int include_depth_ = 0;
};

}  // namespace sheen::generator
