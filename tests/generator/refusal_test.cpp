#include <sheen/generator/source/diagnostics.hpp>

#include <gtest/gtest.h>

#include "scan/scanned.hpp"

namespace sheen::generator::testing {
namespace {

std::string refusal_at(const std::string& source, std::string_view word, const std::string& calls = "") {
  scanned texts(source);
  return describe(texts.index, {texts.find(word), "cause", "way out"}, calls, "");
}

TEST(refusal_text, has_place_cause_excerpt_calls_and_help) {
  EXPECT_EQ(refusal_at("int f(int x) {\n  return x * scale;\n}", "scale", "  called from stage 'f' at main.cpp:9\n"),
            "main.cpp:2:14: sheen: cause\n"
            "    2 |   return x * scale;\n"
            "      |              ^~~~~\n"
            "  called from stage 'f' at main.cpp:9\n"
            "  help: way out");
}

TEST(refusal_text, the_caret_stays_under_its_token) {
  const std::string expected = " |  /*?*/ bad;\n      |        ^~~\n";
  for (const std::string before : {"", "\xEF\xBB\xBF", "a\r\n\r\n", "a\r", "\xEF\xBC\xA1\n"})
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, expected, refusal_at(before + "\t/*é*/ bad;\r\nmore", "bad"));
}

TEST(refusal_text, marks_a_byte_that_is_not_utf8) {
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "| a ?;\n      |   ^\n", refusal_at("a \xB5;", "\xB5"));
}

TEST(refusal_text, shortens_a_long_line) {
  const std::string message = refusal_at(repeated("a ", 5000) + "bad" + repeated(" a", 5000), "bad");
  EXPECT_TRUE(message.contains(" bad "));
  EXPECT_LT(message.size(), 400);
}

TEST(refusal_text, without_a_token_uses_the_fallback) {
  scanned texts("");
  EXPECT_EQ(describe(texts.index, {{}, "cause", "way out"}, "", "a.cpp:3"), "a.cpp:3: sheen: cause\n  help: way out");
}

}  // namespace
}  // namespace sheen::generator::testing
