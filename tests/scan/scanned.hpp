// Text that the scanner has indexed in memory, with the reader that the front end would have for it.
#pragma once

#include <sheen/generator/source/source_index.hpp>

#include <string>
#include <string_view>

#include "scan/unit.hpp"

namespace sheen::generator::testing {

class scanned {
 public:
  /// A file without macros or directives, which is then its own preprocessed form.
  explicit scanned(const std::string& text)
      : scanned(scan::scan("# 1 \"/project/main.cpp\"\n" + text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0),
                           [&](const std::string&) { return text; })) {}

  explicit scanned(scan::unit text)
      : written_(scan::write_index(std::move(text))),
        index({reinterpret_cast<const token_page*>(written_.pages.data()),
               reinterpret_cast<const unsigned char*>(written_.tables.data())}) {}

  [[nodiscard]] int end() const { return index.field(index_field::token_count) - scan::unit::end_count; }
  std::string text_of(int at) { return to_string(index.spell(at)); }

  /// All the tokens, with a space between each two.
  std::string tokens() {
    std::string joined;
    for (int i = 1; i < end(); ++i) joined += (i > 1 ? " " : "") + text_of(i);
    return joined;
  }

  /// The first token with this text, or nowhere.
  position find(std::string_view text) {
    for (int i = 1; i < end(); ++i)
      if (text_of(i) == text) return position(i);
    return {};
  }

 private:
  scan::written_index written_;

 public:
  source_index index;
};

inline std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace sheen::generator::testing
