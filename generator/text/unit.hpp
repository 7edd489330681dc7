#pragma once

#include <sheen/generator/text/outline.hpp>
#include <sheen/generator/text/preprocessor.hpp>

namespace sheen::generator {

/// The first embedded file holds the command line's macros as directives, and the second is the one being compiled.
inline constexpr int definitions_file = 0;
inline constexpr int main_file = 1;

/// So many files fit in a `position`.
inline constexpr int file_limit = INT_MAX / token_limit + 1;

/// A file and the embedded headers that it includes, ready for the front end.
struct unit {
  token_stream stream;
  outline declarations;
  bool too_large = false;

  constexpr unit(source_files files, int root) {
    try {
      if (root >= file_limit) throw pool_exhausted{};
      preprocessor reader(stream, files);
      reader.read_file(definitions_file);
      reader.read_file(root);
      reader.finish();
      outliner(stream, declarations);
    } catch (const pool_exhausted&) {
      too_large = true;
    }
  }
};

/// A token of a unit: the unit's root file and the token's index, in one number. Zero is nowhere.
enum position : int {};

constexpr position position_of(int root, int token_index) { return position(root * token_limit + token_index); }
constexpr int root_of(position where) { return where / token_limit; }
constexpr int index_of(position where) { return where % token_limit; }

/// Hands out the units of one translation unit, each made at most once.
class source_texts {
 public:
  constexpr virtual ~source_texts() = default;
  [[nodiscard]] constexpr virtual source_files files() const = 0;
  constexpr virtual const unit& unit_of(int root) = 0;

  constexpr const token& token_at(position where) {
    return unit_of(root_of(where)).stream.tokens.items[index_of(where)];
  }
  constexpr spelling spell(position where) { return unit_of(root_of(where)).stream.spell(token_at(where), files()); }
};

}  // namespace sheen::generator
