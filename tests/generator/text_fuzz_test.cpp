// Any bytes must give a token stream and an outline that the front end can walk without checking them again.
#include <sheen/generator/text/refusal.hpp>

#include <gtest/gtest.h>

#include "memory_texts.hpp"
#include "mutator.hpp"

namespace sheen::generator::testing {
namespace {

constexpr unsigned char macro_sample[] = {
#embed "host_expansions.inc"
};

constexpr std::string_view declaration_sample = R"sample(#pragma once
#include <cmath>
#include "other.hpp"
namespace a::b { using namespace std; using c::operator+;
template <class T, int N = (1 > 2)> requires small<T> && requires(T x) { x; } struct alignas(8) v final : w<T> {
 public: v() : x{1'0.5e-3f}, y('\n') {} friend v operator<(v, v) { return R"x(})x"; } operator bool() const;
#ifdef __AVX__
  int (&f(int))[3] { /* one */
#else
  int (f)(int) try { // two
#endif
  } enum class e { g = 0x1p3 }; };
} extern "C" { int h(); })sample";

// clang-format off
constexpr std::string_view text_fragments[] = {
    "\\\n", "\\", "\r", "\n", "\"", "'", "R\"(", "R\"", "/*", "*/", "//", "(", ")", "[", "]", "{", "}", "<", ">", ">>", ",",
    ";", ":", "::", "=", "#", "##", "%:", "<:", "...", "0x", "1e", "1.", "'\\x", "\n#if ", "\n#if U\n", "\n#ifdef ",
    "\n#ifndef ", "\n#elif ", "\n#else\n", "\n#endif\n", "\n#define ", "\n#define F(", "\n#undef ", "\n#include ",
    "\n#include \"main.cpp\"\n", "\n#pragma pop_macro(", " defined ", " __VA_OPT__(", " __VA_ARGS__ ", " SAME(", " JOIN(",
    " _Pragma", " template <", " requires ", " operator", " namespace ", " struct ", " using ", " friend ", " public",
    " catch (", " extern \"C\" {"};
// clang-format on

void check_tokens(memory_texts& texts) {
  const auto& tokens = texts.stream().tokens;
  ASSERT_EQ(tokens.items[tokens.size - 1].kind, token_kind::end);
  for (int i = 1; i < tokens.size - 1; ++i) {
    const token& each = tokens.items[i];
    const bool is_final =
        each.kind != token_kind::end && each.kind != token_kind::line_end && each.kind != token_kind::macro_end;
    const bool is_paired = each.partner > 0 && each.partner < tokens.size && tokens.items[each.partner].partner == i;
    ASSERT_TRUE(is_paired || (each.word != "("_n && each.word != "["_n)) << "token " << i;
    const int limit =
        each.spelled_in == pasted_text ? texts.stream().pasted.size : texts.files().items[each.spelled_in].size;
    ASSERT_TRUE(is_final && (each.partner == 0 || is_paired) && each.offset + each.length <= limit) << "token " << i;
    if (each.kind == token_kind::number) read_number(texts.spell(position_of(main_file, i)));
    if (each.kind == token_kind::character) read_character(texts.spell(position_of(main_file, i)));
  }
  for (const int i : {1, tokens.size / 2, tokens.size - 1})
    ASSERT_FALSE(excerpt(texts, position_of(main_file, i)).empty());
}

void check_outline(const unit& made) {
  const auto& entries = made.declarations.entries;
  for (int i = 1; i < entries.size; ++i) {
    const outline_entry& each = entries.items[i];
    const bool is_ordered = each.parent < i && entries.items[i - 1].first <= each.first && each.first <= each.last;
    ASSERT_TRUE(is_ordered && each.last < made.stream.tokens.size - 1 && each.name_token <= each.last) << "entry " << i;
    ASSERT_TRUE(each.body == 0 || made.stream.tokens.items[each.body].word == "{"_n) << "entry " << i;
    ASSERT_GE(made.declarations.entry_at(each.first), i);
  }
}

TEST(text_fuzz, any_bytes_give_sound_tokens_and_a_sound_outline) {
  const std::string macros(std::begin(macro_sample), std::end(macro_sample));
  const auto [first, end] = fuzz_seeds(300);
  for (std::uint64_t seed = first; seed < end && !HasFailure(); ++seed) {
    const fuzz_watch watch(seed);
    const std::string text = mutated(seed % 2 ? macros : std::string(declaration_sample), text_fragments, seed);
    SCOPED_TRACE("seed " + decimal(seed) + ":\n" + text);
    memory_texts texts(text, {{"/project/other.hpp", "#ifndef OTHER\n#define OTHER\nint other();\n#endif"}});
    if (texts.unit_of(main_file).too_large) continue;
    check_tokens(texts);
    check_outline(texts.unit_of(main_file));
  }
}

}  // namespace
}  // namespace sheen::generator::testing
