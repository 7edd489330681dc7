#pragma once

#include <sheen/generator/support/list.hpp>
#include <sheen/generator/text/literal.hpp>
#include <sheen/generator/text/token.hpp>

#include <string>

namespace sheen::generator {

/// Storage of a fixed size, so that the result of one constant evaluation can be kept for all the others.
template <class T, int Capacity> struct bounded_list {
  T items[Capacity]{};
  int size = 0;

  constexpr int add(const T& item) {
    if (size == Capacity) throw pool_exhausted{};
    items[size] = item;
    return size++;
  }
};

/// The embedded files of a translation unit.
struct source_files {
  const source_file* items = nullptr;
  int count = 0;
};

inline constexpr int token_limit = 1 << 19;

/// One file, preprocessed, with the embedded headers that it includes. Token 0 is unused, and the last is an end.
struct token_stream {
  /// From token `first` on, the tokens are located in `file`.
  struct stretch {
    int file, first;
  };

  /// An `#include` of a file that is not embedded, which may declare anything.
  struct unseen_include {
    int before_token;
    name header;
    bool is_standard;
  };

  bounded_list<token, token_limit> tokens;
  bounded_list<unsigned char, 1 << 18> pasted;
  bounded_list<stretch, 1 << 12> stretches;
  bounded_list<unseen_include, 1 << 12> unseen_includes;
  bounded_list<int, 1 << 12> undecided_bounds;  ///< The tokens that begin and end each outermost undecided #if.
  bool renumbered = false;                      ///< A `#line` makes reflected locations useless.

  [[nodiscard]] constexpr spelling spell(const token& which, source_files files) const {
    const unsigned char* text = which.spelled_in == pasted_text ? pasted.items : files.items[which.spelled_in].bytes;
    return {text + which.offset, which.length};
  }

  /// The first token at or after a location in a file, or 0.
  [[nodiscard]] constexpr int token_at(int file, int line, int column) const {
    for (int i = 0; i < stretches.size; ++i) {
      if (stretches.items[i].file != file) continue;
      int low = stretches.items[i].first;
      const int end = i + 1 < stretches.size ? stretches.items[i + 1].first : tokens.size - 1;
      for (int high = end; low < high;) {
        const int middle = (low + high) / 2;
        const token& probe = tokens.items[middle];
        probe.line < line || (probe.line == line && probe.column < column) ? low = middle + 1 : high = middle;
      }
      if (low < end) return low;
    }
    return 0;
  }
};

constexpr std::string to_string(spelling text) {
  std::string result;
  for (int i = 0; i < text.size; ++i) result += static_cast<char>(text.bytes[i]);
  return result;
}

}  // namespace sheen::generator
