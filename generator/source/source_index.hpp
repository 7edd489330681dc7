// Reads the index of a translation unit. Nothing is decoded before it is asked for, so its size costs nothing.
#pragma once

#include <sheen/generator/source/index_format.hpp>
#include <sheen/generator/source/literal.hpp>
#include <sheen/generator/support/list.hpp>

#include <string>
#include <string_view>

namespace sheen::generator {

struct index_bytes {
  const token_page* pages = nullptr;
  const unsigned char* tables = nullptr;
};

constexpr std::string to_string(spelling text) {
  std::string result;
  for (int i = 0; i < text.size; ++i) result += static_cast<char>(text.bytes[i]);
  return result;
}

using token_array = token[token_limit];

class source_index {
 public:
  constexpr explicit source_index(index_bytes bytes) : pages_(bytes.pages), tables_(bytes.tables) {
    for (int i = 0; i < index_field_count; ++i) fields_[i] = number(i);
    capacity_ = (field(index_field::token_count) + page_length - 1) / page_length * page_length;
    tokens_ = raw_memory::allocate<token_array>(capacity_);
    // The position of nowhere may be read too.
    decode(0, 0);
  }
  source_index(const source_index&) = delete;
  source_index& operator=(const source_index&) = delete;
  constexpr ~source_index() { raw_memory::deallocate(tokens_); }

  [[nodiscard]] constexpr int field(index_field which) const { return fields_[static_cast<int>(which)]; }

  /// All the tokens, of which only those that `open` and `token_at` have decoded may be read.
  [[nodiscard]] constexpr const token_array& tokens() const { return *tokens_; }

  constexpr const token& token_at(int where) {
    if (!is_decoded_[where / page_length]) decode(where, where);
    return (*tokens_)[where];
  }

  /// Decodes the innermost declaration that holds a token, and a few tokens on either side. The members of a class or
  /// namespace, and the body of a function, are left out if the token is in its head.
  constexpr const outline_entry& open(int where) {
    const outline_entry*& known = opened_[where];
    if (known) return *known;
    const outline_entry& found = entry(entry_number_at(where));
    const bool has_members = found.kind == outline_kind::namespace_body || found.kind == outline_kind::class_body;
    if (has_members ? where <= found.body : found.kind == outline_kind::function && where < found.body) {
      decode(found.first - margin, found.body + margin);
      decode((*tokens_)[found.body].partner - margin, found.last + margin);
    } else {
      decode(found.first - margin, found.last + margin);
    }
    decode(where - margin, where + margin);
    return *(known = &found);
  }

  constexpr const outline_entry& entry(int which) {
    int& known = decoded_entries_[which];
    if (known) return entries_[known];
    const int at = field(index_field::entries) + (which * numbers_per_entry);
    known = entries_.add({outline_kind(tables_[4 * at]), tables_[(4 * at) + 1] != 0, number(at + 1), number(at + 2),
                          number(at + 3), number(at + 4), number(at + 5), long_number(at + 6)});
    return entries_[known];
  }

  /// The innermost entry that holds a token, or 0.
  constexpr int entry_number_at(int where) {
    int found = number(field(index_field::entry_guides) + (where / guide_step));
    const int firsts = field(index_field::entries) + 2;
    while (found + 1 < field(index_field::entry_count) && number(firsts + ((found + 1) * numbers_per_entry)) <= where)
      ++found;
    while (found && entry(found).last < where) found = entry(found).parent;
    return found;
  }

  /// The answer to a question, as numbers for `value`.
  constexpr run find(topic about, name scope, name word = 0) {
    run& known = answers_[word, ((scope >> 32 ? (name{1} << 32) + wide_scopes_(scope, 0) : scope) << 8) |
                                    static_cast<name>(about)];
    if (known.first) return known;
    const int bucket = field(index_field::buckets) + bucket_of(about, scope, word, field(index_field::bucket_count));
    for (int i = number(bucket), end = number(bucket + 1); i < end; ++i) {
      const int at = field(index_field::keys) + (numbers_per_key * i);
      if (long_number(at + 2) != word || long_number(at) != scope || number(at + 4) != static_cast<int>(about))
        continue;
      const int first = number(at + 5);
      return known = {field(index_field::values) + first, number(at + 5 + numbers_per_key) - first};
    }
    return known = {1, 0};
  }

  [[nodiscard]] constexpr int value(run answer, int i) const { return number(answer.first + i); }

  /// The number of a namespace or of a file's name. For one that the text lacks, a number that has no answers.
  constexpr int number_of(topic about, name scope, name word) {
    const run found = find(about, scope, word);
    return found.count > 0 ? value(found, 0) : -1;
  }

  [[nodiscard]] constexpr spelling spelling_of(int which) const {
    return text_at(field(index_field::spellings) + (2 * which));
  }
  constexpr spelling spell(int where) { return spelling_of(token_at(where).spelling); }

  [[nodiscard]] constexpr spelling path_of(int file) const {
    return spelling_of(number(field(index_field::files) + (2 * file)));
  }

  [[nodiscard]] constexpr std::string file_name(int file) const {
    const spelling path = path_of(file);
    int start = path.size;
    while (start > 0 && path.bytes[start - 1] != '/') --start;
    return to_string({path.bytes + start, path.size - start});
  }

  /// Whose file a token is in.
  constexpr origin origin_at(int where) {
    return origin(tables_[4 * (field(index_field::files) + (2 * token_at(where).file) + 1)]);
  }

  /// The line of a token as its file has it. Empty for the standard library, and where the file could not be read.
  [[nodiscard]] constexpr spelling line_at(int where) const {
    const int lines = field(index_field::lines);
    int low = 0;
    for (int high = field(index_field::line_count); low + 1 < high;) {
      const int middle = (low + high) / 2;
      number(lines + (3 * middle)) <= where ? low = middle : high = middle;
    }
    return text_at(lines + (3 * low) + 1);
  }

 private:
  /// The front end looks at most this far beyond a declaration.
  static constexpr int margin = 8;

  struct decoded_page {
    token items[page_length];
  };

  [[nodiscard]] constexpr int number(int at) const {
    const unsigned char* bytes = tables_ + (4LL * at);
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24;
  }
  [[nodiscard]] constexpr name long_number(int at) const {
    return static_cast<unsigned>(number(at)) | static_cast<name>(number(at + 1)) << 32;
  }
  [[nodiscard]] constexpr spelling text_at(int at) const {
    return {tables_ + (4LL * field(index_field::text)) + number(at), number(at + 1)};
  }

  constexpr void decode(int first, int last) {
    for (int page = first < 0 ? 0 : first / page_length; page <= last / page_length && page * page_length < capacity_;
         ++page) {
      if (is_decoded_[page]) continue;
      is_decoded_[page] = true;
      // The compiler converts a whole page natively, which is five times as fast as putting bytes together here.
      const auto decoded = __builtin_bit_cast(decoded_page, pages_[page]);
      token_array& to = *tokens_;
      for (int i = 0, start = page * page_length; i < page_length; ++i) to[start + i] = decoded.items[i];
    }
  }

  const token_page* pages_;
  const unsigned char* tables_;
  int fields_[index_field_count]{};
  int capacity_;
  token_array* tokens_;
  bool is_decoded_[token_limit / page_length]{};
  pool<outline_entry> entries_;
  table<int> decoded_entries_;
  table<const outline_entry*> opened_;
  table<run> answers_;
  numbering wide_scopes_;
};

}  // namespace sheen::generator
