// The text phase must give the same result inside the compiler as at run time.
#include <sheen/generator/text/refusal.hpp>

#include <gtest/gtest.h>

#include "memory_texts.hpp"

namespace sheen::generator::testing {
namespace {

constexpr unsigned char evaluated_macros[] = {
#embed "host_expansions.inc" suffix(, 0)
};
constexpr unsigned char evaluated_main[] =
    "\xEF\xBB\xBF#define CASE(...) int f() { __VA_ARGS__; }\r\n#include \"macros.inc\"\r\n"
    "namespace a { template <class T> struct b { friend b operator+(b, b) { ret\\\nurn 1.1e-30f + 'a'; } }; }\n"
    "#if U\nusing namespace a; auto c = R\"(})\";\n#endif";
constexpr unsigned char no_text[] = "";

constexpr source_file evaluated_files[] = {{"<command line>", no_text, 0},
                                           {"/project/main.cpp", evaluated_main, sizeof evaluated_main - 1},
                                           {"/project/macros.inc", evaluated_macros, sizeof evaluated_macros - 1}};
constexpr source_files evaluated{evaluated_files, 3};

constexpr std::uint64_t digest_of(const unit& made) {
  std::uint64_t digest = made.too_large;
  const auto mix = [&](auto... values) { ((digest = (digest ^ std::uint64_t(values)) * name_factor), ...); };
  for (int i = 0; i < made.stream.tokens.size; ++i) {
    const token& each = made.stream.tokens.items[i];
    mix(each.word, each.kind, each.file, each.line, each.column, each.partner);
    if (each.kind == token_kind::number) mix(read_number(made.stream.spell(each, evaluated)).bits);
    if (each.kind == token_kind::character) mix(read_character(made.stream.spell(each, evaluated)).bits);
  }
  for (int i = 0; i < made.declarations.entries.size; ++i) {
    const outline_entry& each = made.declarations.entries.items[i];
    mix(each.kind, each.word, each.parent, each.first, each.body, each.last, each.undecided);
  }
  return digest;
}

consteval std::uint64_t constant_digest() { return digest_of(unit(evaluated, main_file)); }

TEST(constant_evaluation, reads_text_as_the_run_time_does) {
  const auto made = std::make_unique<unit>(evaluated, main_file);
  EXPECT_EQ(made->declarations.friends.size, 1);
  EXPECT_EQ(constant_digest(), digest_of(*made));
}

}  // namespace
}  // namespace sheen::generator::testing
