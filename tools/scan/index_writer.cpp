// Lays a unit out as generator/source/index_format.hpp describes.
#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <tuple>

#include "unit.hpp"

namespace sheen::scan {
namespace {

static_assert(std::endian::native == std::endian::little);

class table_writer {
 public:
  explicit table_writer(unit& text) : text_(text) {}

  std::string write() {
    set(index_field::result, static_cast<int>(text_.result));
    set(index_field::token_count, text_.tokens.size());
    set(index_field::entry_count, text_.entries.size());
    set(index_field::has_imports, text_.has_imports);
    set(index_field::adds_to_sheen, text_.adds_to_sheen);
    set(index_field::elides_copies, text_.elides_copies);
    write_files();
    start(index_field::spellings);
    for (const std::string& each : text_.spellings) put_text(each);
    write_entries();
    write_lines();
    write_answers();
    start(index_field::text);
    std::string tables(reinterpret_cast<const char*>(numbers_.data()), numbers_.size() * sizeof numbers_[0]);
    return tables += bytes_;
  }

 private:
  void set(index_field which, std::size_t number) { numbers_[static_cast<int>(which)] = number; }
  void start(index_field table) { set(table, numbers_.size()); }

  template <class... Numbers> void put(Numbers... numbers) {
    (numbers_.push_back(static_cast<std::uint32_t>(numbers)), ...);
  }

  void put_text(std::string_view text) {
    put(bytes_.size(), text.size());
    bytes_ += text;
  }

  void write_files() {
    start(index_field::files);
    for (const source_file& file : text_.files) put(text_.add_spelling(file.path), file.home);
  }

  void write_entries() {
    start(index_field::entries);
    for (const outline_entry& each : text_.entries)
      put(static_cast<int>(each.kind) | each.is_friend << 8, each.parent, each.first, each.name_token, each.body,
          each.last, each.word, each.word >> 32);
    start(index_field::entry_guides);
    std::size_t entry = 0;
    for (int at = 0; at < static_cast<int>(text_.tokens.size()); at += guide_step) {
      while (entry + 1 < text_.entries.size() && text_.entries[entry + 1].first <= at) ++entry;
      put(entry);
    }
  }

  void write_lines() {
    set(index_field::line_count, text_.lines.size() + 1);
    start(index_field::lines);
    put(0, 0, 0);
    for (const source_line& line : text_.lines) {
      put(line.first_token);
      put_text(line.text);
    }
  }

  /// A hash table whose keys, and whose values, lie one after another: a counting sort by bucket.
  void write_answers() {
    const std::size_t bucket_count = std::bit_ceil((text_.answers.size() / 4) + 1);
    const auto bucket = [&](const answer& each) {
      return bucket_of(each.about, each.scope, each.word, static_cast<int>(bucket_count));
    };
    const auto key = [](const answer& each) { return std::tie(each.word, each.scope, each.about); };
    std::vector<std::uint32_t> ends(bucket_count);
    for (const answer& each : text_.answers) ++ends[bucket(each)];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    std::vector<answer> sorted(text_.answers.size());
    for (const answer& each : text_.answers) sorted[ends[bucket(each)]++] = each;

    set(index_field::bucket_count, bucket_count);
    start(index_field::keys);
    std::vector<std::uint32_t> first_keys{0};
    std::uint32_t at = 0;
    std::uint32_t key_count = 0;
    for (const std::uint32_t end : ends) {
      std::ranges::sort(std::span(sorted).subspan(at, end - at));
      for (; at < end; ++at) {
        const answer& each = sorted[at];
        if (at > 0 && key(each) == key(sorted[at - 1])) continue;
        put(each.scope, each.scope >> 32, each.word, each.word >> 32, each.about, at);
        ++key_count;
      }
      first_keys.push_back(key_count);
    }
    put(0, 0, 0, 0, 0, at);
    start(index_field::buckets);
    numbers_.append_range(first_keys);
    start(index_field::values);
    for (const answer& each : sorted) put(each.value);
  }

  unit& text_;
  std::vector<std::uint32_t> numbers_ = std::vector<std::uint32_t>(index_field_count);
  std::string bytes_;
};

}  // namespace

written_index write_index(unit text) {
  std::string tables = table_writer(text).write();
  if (tables.size() > table_limit) return write_index(empty_unit(scan_result::too_large));
  text.tokens.resize((text.tokens.size() + page_length - 1) / page_length * page_length);
  return {std::move(text.tokens), std::move(tables)};
}

}  // namespace sheen::scan
