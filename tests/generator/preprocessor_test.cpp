#include <gtest/gtest.h>

#include "memory_texts.hpp"

namespace sheen::generator::testing {
namespace {

TEST(preprocessor, macros_of_the_command_line_come_first) {
  EXPECT_EQ(memory_texts("#ifdef NDEBUG\nLEVEL\n#endif", {}, "#define NDEBUG 1\n#define LEVEL 3\n").tokens(), "3");
}

TEST(preprocessor, a_keyword_may_be_a_macro) { EXPECT_EQ(preprocessed("#define float double\nfloat x"), "double x"); }

TEST(preprocessor, drops_pragmas) { EXPECT_EQ(preprocessed("#pragma omp simd\n_Pragma(\"unroll\") for"), "for"); }

TEST(preprocessor, an_expansion_is_located_where_it_is_used) {
  memory_texts texts("#define F(x) x + y\n\n  F(\nz)");
  for (const char* part : {"z", "y"}) {
    const token& found = texts.stream().tokens.items[texts.find(part)];
    EXPECT_EQ(std::pair(found.line, found.column), std::pair(3, 3));
  }
}

TEST(preprocessor, keeps_each_branch_that_may_have_been_read) {
  EXPECT_EQ(preprocessed("#if U\na\n#elif 0\nb\n#elif 1\nc\n#else\nd\n#endif\ne"), "<if> a <else> <else> c <endif> e");
  EXPECT_EQ(preprocessed("#if 0\na\n#elifdef __AVX2__\nb\n#endif"), "<if> b <endif>");
}

TEST(preprocessor, leaves_doubtful_conditions_undecided) {
  for (const std::string condition : {"U", "U > 2", "__has_include(<x>)", "defined __AVX2__", "1 / 0", "1 << 70", "'a'",
                                      "1.5", "1 +", "(1", "1 2", "", "defined", "defined(M_PI)", "INT_MAX > 0"})
    EXPECT_EQ(preprocessed("#if " + condition + "\na\n#endif"), "<if> a <endif>") << condition;
}

TEST(preprocessor, one_known_operand_can_decide_a_condition) {
  EXPECT_EQ(preprocessed("#if U || 1\na\n#endif\n#if __has_builtin(x) && 0\nb\n#endif"), "a");
}

TEST(preprocessor, a_condition_may_have_digit_separators) {
  EXPECT_EQ(preprocessed("#if 1'0u == 10\nseparated\n#endif"), "separated");
}

TEST(preprocessor, a_standard_constant_is_defined_only_after_its_header) {
  const std::string fallback = "#ifndef M_PI\n#define M_PI 3.14f\n#endif\nM_PI";
  EXPECT_EQ(preprocessed("#include <cmath>\n" + fallback), "M_PI");
  EXPECT_EQ(preprocessed("#include <sheen/sheen.hpp>\n" + fallback), "M_PI");
  EXPECT_EQ(preprocessed("#include <cstdint>\n" + fallback), "<if> <endif> <macro>");
  EXPECT_EQ(preprocessed("#include <climits>\n#if INT_MAX > 32767 && CHAR_BIT == 8\na\n#endif"), "a");
  EXPECT_EQ(preprocessed("#include <cstdint>\n#if SIZE_MAX > UINT32_MAX && defined(UINT64_C)\na\n#endif"), "a");
}

TEST(preprocessor, a_macro_that_may_have_changed_is_undecided) {
  EXPECT_EQ(preprocessed("#define A 1\nA\n#if U\n#undef A\n#endif\nA\n#undef A\nA"), "1 <if> <endif> <macro> A");
  EXPECT_EQ(preprocessed("#define A 1\n#pragma pop_macro(\"A\")\nA"), "<macro>");
  EXPECT_EQ(preprocessed("#if U\n{\n#else\n#define B 1\n{\n#endif\nB }"), "<if> { <endif> <macro> }");
  EXPECT_EQ(preprocessed("#define TEXT(x) f(#x)\nTEXT(a)"), "f ( <macro> )");
  EXPECT_EQ(preprocessed("#define JOIN(a, b) a##b\nJOIN(+, -) JOIN(/, /)"), "<macro> <macro>");
}

TEST(preprocessor, only_a_name_can_be_a_macro) {
  EXPECT_EQ(preprocessed("#if U\n#undef\n#define 1\n#endif\n#if 1\n2\n#endif"), "<if> <endif> 2");
}

TEST(preprocessor, a_directive_among_arguments_keeps_the_brackets_paired) {
  memory_texts texts("#define F(a, b) a\n{ F(1,\n#if 1\n2\n#endif\n) }");
  EXPECT_EQ(texts.tokens(), "{ <macro> ( 1 , 2 ) }");
  EXPECT_EQ(texts.stream().tokens.items[texts.find("{")].partner, texts.find("}"));
}

TEST(preprocessor, braces_pair_around_unbalanced_parentheses) {
  for (const char* text : {"{ ( [ }", "{ ) ] }"}) {
    memory_texts texts(text);
    EXPECT_EQ(texts.stream().tokens.items[1].partner, 4) << text;
  }
}

TEST(preprocessor, a_parenthesis_that_is_never_closed_is_undecided) {
  EXPECT_EQ(preprocessed("{ ( a [ } ( ) ["), "{ <spelling> a <spelling> } ( ) <spelling>");
}

TEST(preprocessor, finds_embedded_headers) {
  memory_texts texts("#include \"a.hpp\"\n#include <lib/b.hpp>\n#include \"x/../sub dir/é.hpp\"\nm",
                     {{"/other/a.hpp", "wrong"},
                      {"/project/a.hpp", "a"},
                      {"/opt/lib/b.hpp", "#include \"../c.hpp\"\nb"},
                      {"/opt/c.hpp", "c"},
                      {"/project/sub dir/é.hpp", "e"}});
  EXPECT_EQ(texts.tokens(), "a c b e m");
  EXPECT_EQ(texts.stream().token_at(4, 2, 1), texts.find("b"));
  EXPECT_EQ(texts.stream().token_at(main_file, 1, 1), texts.find("m"));
  EXPECT_EQ(texts.stream().token_at(2, 1, 1), 0);
}

TEST(preprocessor, reads_a_guarded_header_once) {
  for (const char* header : {"#pragma once\nh", "// note\r\n#ifndef _H_\r\n#define _H_\r\nh\r\n#endif",
                             "#if !defined(H)\n#define H 1\nh\n#endif"})
    EXPECT_EQ(memory_texts("#include \"h.h\"\n#include \"h.h\"", {{"/project/h.h", header}}).tokens(), "h") << header;
}

TEST(preprocessor, notes_the_headers_that_it_cannot_see) {
  memory_texts texts(
      "#include <vector>\n#include <Eigen/Dense>\n#include \"two.h\"\n#include xh.hx\n{\n#include \"rows.inc\"\n}",
      {{"/a/two.h", "a"}, {"/b/two.h", "b"}, {"/project/h", "h"}});
  EXPECT_EQ(texts.tokens(), "{ <macro> }");
  std::vector<bool> is_standard(texts.stream().unseen_includes.size);
  for (std::size_t i = 0; i < is_standard.size(); ++i)
    is_standard[i] = texts.stream().unseen_includes.items[i].is_standard;
  EXPECT_EQ(is_standard, (std::vector{true, false, false, false, false}));
}

TEST(preprocessor, notes_renumbered_lines) {
  EXPECT_TRUE(memory_texts("#line 7").stream().renumbered);
  EXPECT_TRUE(memory_texts("# 7 \"grammar.y\"").stream().renumbered);
  EXPECT_FALSE(memory_texts("#if 0\n#line 7\n#endif").stream().renumbered);
}

TEST(preprocessor, stops_at_its_limits) {
  const std::string wide = "#define W(x) " + repeated("x ", 200) + "\n";
  EXPECT_TRUE(memory_texts(wide + "W(W(W(W(W(1)))))").unit_of(main_file).too_large);
  EXPECT_TRUE(memory_texts(repeated(";", token_limit)).unit_of(main_file).too_large);
  EXPECT_TRUE(memory_texts("#include \"main.cpp\"\n#include \"main.cpp\"").unit_of(main_file).too_large);
  EXPECT_TRUE(preprocessed("#define S(x) x\n" + repeated("S(", 70) + repeated(")", 70)).contains("<macro>"));
  EXPECT_EQ(preprocessed("#if " + repeated("(", 100'000) + "\n#endif"), "<if> <endif>");
}

constexpr unsigned char expansion_cases[] = {
#embed "host_expansions.inc"
};

std::vector<const char*> host_expansions();

TEST(preprocessor, expands_as_the_host_compiler_does) {
  const std::string cases(std::begin(expansion_cases), std::end(expansion_cases));
  const std::string found = memory_texts(cases, {}, "#define CASE(...) __VA_ARGS__ @").tokens();
  std::string expected;
  for (const char* each : host_expansions()) expected += std::string(each) + " @ ";
  // A list of lines, for a readable difference.
  const auto as_lines = [](std::string text) {
    for (char& c : text) c = c == '@' ? '\n' : c;
    return text;
  };
  EXPECT_EQ(as_lines(found), as_lines(preprocessed(expected)));
}

#define CASE_TEXT(...) #__VA_ARGS__,
#define CASE_RESCANNED(...) CASE_TEXT(__VA_ARGS__)
#define CASE(...) CASE_RESCANNED(__VA_ARGS__)

std::vector<const char*> host_expansions() {
  return {
#include "host_expansions.inc"
  };
}

}  // namespace
}  // namespace sheen::generator::testing
