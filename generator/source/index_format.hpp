// The index of a translation unit, as tools/scan writes it and `source_index` reads it. It has two parts: the tokens in
// pages, and tables of little-endian 32-bit numbers, which end with the bytes of spellings and lines.
#pragma once

#include <sheen/generator/source/token.hpp>

#include <cstdint>

namespace sheen::generator {

inline constexpr int token_limit = 1 << 24;
inline constexpr int table_limit = 1 << 30;
inline constexpr int page_length = 64;

struct token_page {
  unsigned char bytes[page_length * sizeof(token)];
};

enum class scan_result : std::uint8_t { complete, preprocessor_failed, too_large };

/// Whose a file or an entity is.
enum class origin : std::uint8_t { user, standard, sheen };

/// The first numbers of the tables.
enum class index_field : std::uint8_t {
  result,
  token_count,
  entry_count,
  line_count,
  bucket_count,
  has_imports,    ///< A module may declare names that the text does not.
  adds_to_sheen,  ///< Some file of the user's declares a name in Sheen's namespace.
  elides_copies,  ///< The command line lets the compiler build a local in the place of a result.

  // Where each table starts, counted in numbers.
  spellings,     ///< Offset, length.
  files,         ///< The spelling of the path, origin.
  entries,       ///< The members of `outline_entry`.
  entry_guides,  ///< For each `guide_step` tokens, the last entry that starts at or before the first of them.
  lines,         ///< First token, offset, length.
  buckets,       ///< First key.
  keys,          ///< Scope and word, each with its low half first; topic; first value.
  values,
  text,
};

inline constexpr int index_field_count = static_cast<int>(index_field::text) + 1;
inline constexpr int guide_step = 16;

enum class outline_kind : std::uint8_t {
  other,
  namespace_body,
  class_body,
  function,
  using_directive,
  using_declaration,
  using_enum,
};

/// A declaration in a namespace or a class, or a class in a function. Entries are numbered from 1, in the order of
/// their first tokens.
struct outline_entry {
  outline_kind kind;
  bool is_friend;
  int parent;  ///< The entry around it, or 0.
  int first;   ///< The first token, which for a template is its header's.
  int name_token;
  int body;  ///< The opening brace, or 0.
  int last;
  name word;
};

inline constexpr int numbers_per_entry = 8;

/// What the index can be asked. Each answer is a list in the order of the text. "Space" is a namespace's number,
/// which is 0 for the global one; what is in an inline namespace is also listed for the one around it.
enum class topic : std::uint8_t {
  inner_space,      ///< Space, word: the number of that namespace in it, which is its first entry.
  file_named,       ///< 0, the word of a file's name without its folder: a number that all such files share.
  on_line,          ///< Line key, word: tokens that may be its declaration. Lambdas and unnamed classes have word 0.
  names,            ///< Space, word: tokens that may declare it.
  odd_names,        ///< The same, in declarations without a body, but for the name of a plain function.
  suppliers,        ///< Space, word: 0 if the space may declare it, and inline namespaces and usings that may.
  directives,       ///< Space: using-directives, and its unnamed namespace, which implies one.
  enum_usings,      ///< Space: `using enum` declarations.
  is_inline,        ///< Space: its first definition, if that is inline.
  member_usings,    ///< Class entry: using-declarations and `using enum`.
  friends,          ///< Class entry, word: functions.
  prototypes,       ///< Space or class entry, word: functions without a body, friends aside.
  with_defaults,    ///< The same, if they may have default arguments.
  unpaired,         ///< The same, unless a definition has the very same head.
  same_head,        ///< The name of a definition: the names of the earlier declarations that have its head.
  with_contracts,   ///< 0, word: functions without a body that have contracts.
  templates,        ///< The parent's word, word: templates that define a function.
  outside_class,    ///< The qualifier's word, word: templates that define a function under a qualified name.
  specializations,  ///< 0, word: explicit specialisations of functions.
  user_types,       ///< 0, word: the user's definitions of classes and enumerations.
  additions,        ///< The namespace's word, word: what the user's files declare in `std` and in `sheen`.
  c_linkage,        ///< 0, word: tokens that may declare it under `extern "C"`.
  predicate,        ///< The parenthesis of a contract: the spelling of its predicate as it is written.
  unread_file,      ///< 0, the word of a file's name: that file, if its bodies are left out.
  std_operators,    ///< A word in its parameters, symbol: the operators that namespace `std` itself defines.
  no_return,        ///< 0, word: functions that are declared never to return.
  error_path,       ///< The brace of a block that may end in an error: its last way out, then its last statement.
  packed,           ///< A brace at which `#pragma pack` is in force: that brace.
  table_uses,       ///< 0, word: the user's tokens that spell the name of an array which is not `const`.
};

inline constexpr int numbers_per_key = 6;

/// Only chooses the bucket, of which there is a power of two. Keys are compared in full.
constexpr int bucket_of(topic about, name scope, name word, int bucket_count) {
  const name mixed = (((scope * 0x9e3779b97f4a7c15) + static_cast<name>(about)) * 0x9e3779b97f4a7c15) + word;
  return static_cast<int>(((mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93) >> 33) & (bucket_count - 1);
}

/// Only a file's own name counts, since compiler options can rewrite the folders that reflection reports.
constexpr name line_key(int file_named, int line) { return (name(file_named) << 32) | std::uint32_t(line); }

}  // namespace sheen::generator
