// The index of the translation unit, which tools/scan makes when the compiler gets here. The generator finds it by
// reflection, so that nothing else in Sheen differs from one translation unit to the next.
#pragma once

#include <initializer_list>
#include <meta>

#include <sheen/generator/source/source_index.hpp>
#include <sheen/scanner_digest.hpp>

#define SHEEN_EMBEDS_INDEX

// The compiler gives up a precompiled header that mentions a macro which the command line defines.
#ifdef SHEEN_PRECOMPILED_HEADER_NEEDS_DASH_INCLUDE
#endif

#if defined(SHEEN_SCANNED) && SHEEN_SCANNED != SHEEN_SCANNER_DIGEST
#error "sheen: the scanner that -B names is from another version of Sheen than these headers"
#endif

namespace sheen::generator {

/// The reflection makes this a compile-time-only type, which keeps the text out of the binary. The room that an index
/// does not fill costs nothing.
struct embedded_index {
  std::meta::info compile_time_only;
  token_page pages[token_limit / page_length];
  unsigned char tables[table_limit];
};

/// The generator reads the last member.
namespace indices {
#ifdef SHEEN_SCANNED
namespace first {
#include <sheen/generator/reflect/embedded_index.inc>
}
#endif
}  // namespace indices

struct embedded_bytes {
  std::meta::info compile_time_only;
  index_bytes bytes;
};

template <std::meta::info Index> inline constexpr embedded_bytes bytes_of{{}, {[:Index:].pages, [:Index:].tables}};

/// Null if the file is compiled without the scanner.
consteval index_bytes find_index() {
  constexpr auto access = std::meta::access_context::unchecked();
  const auto spaces = members_of(^^indices, access);
  if (spaces.empty()) return {};
  const std::meta::info index = reflect_constant(members_of(spaces.back(), access).back());
  return extract<const embedded_bytes&>(substitute(^^bytes_of,
                                                   {
                                                       index}))
      .bytes;
}

}  // namespace sheen::generator
