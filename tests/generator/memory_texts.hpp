// Source files held in memory, in place of embedded ones.
#pragma once

#include <sheen/generator/text/unit.hpp>

#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sheen::generator::testing {

class memory_texts final : public source_texts {
 public:
  using header = std::pair<const char*, std::string_view>;

  explicit memory_texts(std::string_view main, std::initializer_list<header> headers = {},
                        std::string_view definitions = "") {
    add("<command line>", definitions);
    add("/project/main.cpp", main);
    for (const auto& [path, text] : headers) add(path, text);
  }

  [[nodiscard]] source_files files() const override { return {files_.data(), static_cast<int>(files_.size())}; }

  const unit& unit_of(int root) override {
    std::unique_ptr<unit>& made = units_[root];
    if (!made) made = std::make_unique<unit>(files(), root);
    return *made;
  }

  const token_stream& stream() { return unit_of(main_file).stream; }

  /// A token as written, or in angle brackets why it is undecided.
  std::string text_of(int index) {
    const token& which = stream().tokens.items[index];
    if (which.kind != token_kind::undecided) return to_string(stream().spell(which, files()));
    switch (which.word) {
      case undecided_if: return "<if>";
      case undecided_else: return "<else>";
      case undecided_endif: return "<endif>";
      case undecided_macro: return "<macro>";
      default: return "<spelling>";
    }
  }

  /// The main file's tokens, with a space between each two.
  std::string tokens() {
    std::string joined;
    for (int i = 1; i < stream().tokens.size - 1; ++i) joined += (i > 1 ? " " : "") + text_of(i);
    return joined;
  }

  /// The index of the first token with this text, or 0.
  int find(std::string_view text) {
    for (int i = 1; i < stream().tokens.size - 1; ++i)
      if (text_of(i) == text) return i;
    return 0;
  }

 private:
  /// Each text ends at the end of its allocation, so that the sanitizer sees a read past its zero byte.
  void add(const char* path, std::string_view text) {
    std::vector<unsigned char>& bytes = bytes_.emplace_back(text.size() + 1);
    for (std::size_t i = 0; i < text.size(); ++i) bytes[i] = static_cast<unsigned char>(text[i]);
    files_.push_back({path, bytes.data(), static_cast<int>(text.size())});
  }

  std::vector<std::vector<unsigned char>> bytes_;
  std::vector<source_file> files_;
  std::map<int, std::unique_ptr<unit>> units_;
};

inline std::string preprocessed(std::string_view text) { return memory_texts(text).tokens(); }

inline std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace sheen::generator::testing
