#include "replay.hpp"

#include <sheen/generator/front/front_end.hpp>

#include <algorithm>
#include <map>
#include <memory>

#include "transcript_oracle.hpp"

namespace sheen::generator::testing {
namespace {

constexpr unsigned char sample_bytes[] = {
#embed "samples.cpp"
};

/// The recorded files, with this text for the main one.
class replayed_texts final : public source_texts {
 public:
  replayed_texts(const transcript& notes, std::string_view text)
      : main_bytes_(text.size() + 1), files_(notes.files.items, notes.files.items + notes.files.size) {
    std::ranges::copy(text, main_bytes_.begin());
    files_[definitions_file].bytes = &main_bytes_.back();
    files_[main_file].bytes = main_bytes_.data();
    files_[main_file].size = static_cast<int>(text.size());
  }

  [[nodiscard]] source_files files() const override { return {files_.data(), static_cast<int>(files_.size())}; }

  const unit& unit_of(int root) override {
    static std::map<int, std::unique_ptr<unit>> library_units;
    std::unique_ptr<unit>& made = root == main_file ? main_unit_ : library_units[root];
    if (!made) made = std::make_unique<unit>(files(), root);
    return *made;
  }

 private:
  std::vector<unsigned char> main_bytes_;
  std::vector<source_file> files_;
  std::unique_ptr<unit> main_unit_;
};

void read_texts(const sample& which, source_texts& texts, reading& to) {
  transcript_oracle host(to.ir.types, which.notes);
  front_end front(to.ir, host, texts);
  try {
    to.stage = front.read_stage(which.notes.stage);
  } catch (const refusal& what) {
    to.result = reading::outcome::refused;
    to.refusal = front.explain(what);
  } catch (const unanswered&) {
    to.result = reading::outcome::unanswered;
  }
  to.misses = host.misses;
}

}  // namespace

std::string_view sample_text() { return {reinterpret_cast<const char*>(sample_bytes), sizeof sample_bytes}; }

std::vector<body_text> bodies_of(const sample& which) {
  replayed_texts texts(which.notes, sample_text());
  const token* tokens = texts.unit_of(main_file).stream.tokens.items;
  const auto& entries = texts.unit_of(main_file).declarations.entries;
  std::vector<body_text> bodies;
  for (int i = 1; i < entries.size; ++i) {
    const outline_entry& entry = entries.items[i];
    int outermost = i;
    while (entries.items[outermost].parent) outermost = entries.items[outermost].parent;
    if (entry.kind != outline_kind::function || !entry.body || entries.items[outermost].word != name_of(which.space))
      continue;
    const std::size_t offset = tokens[entry.body].offset + 1;
    bodies.push_back({offset, tokens[tokens[entry.body].partner].offset - offset});
  }
  return bodies;
}

std::string with_body(body_text old, std::string body) {
  std::string text(sample_text());
  std::ranges::replace_if(body, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  body.append(std::ranges::count(text.substr(old.offset, old.length), '\n'), '\n');
  return text.replace(old.offset, old.length, body);
}

void read_sample(const sample& which, std::string_view text, reading& to) {
  replayed_texts texts(which.notes, text);
  read_texts(which, texts, to);
}

std::vector<std::uint32_t> generate_sample(const sample& which) {
  replayed_texts texts(which.notes, sample_text());
  reading made;
  read_texts(which, texts, made);
  if (!made.stage) return {};
  const auto image = std::make_unique<kernel::kernel_image>();
  build_sample(made.ir, texts, made.stage, *image);
  return {image->words, image->words + image->word_count};
}

}  // namespace sheen::generator::testing
