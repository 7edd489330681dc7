// Where the scanner places the tokens that the real preprocessor gives.
#include <sheen/generator/source/excerpts.hpp>

#include <gtest/gtest.h>

#include "preprocess.hpp"
#include "scanned.hpp"

namespace sheen::generator::testing {
namespace {

/// Each token's line and column, with a "*" if it is not as written.
std::string placed(const std::string& source) {
  scanned text(scan_source(source));
  std::string result;
  for (int i = 1; i < text.end(); ++i) {
    const token& each = text.index.token_at(i);
    if (text.index.file_name(each.file).ends_with(".h")) continue;
    result += (result.empty() ? "" : " ") + text.text_of(i) + "@" + decimal(each.line) + ":" + decimal(each.column) +
              (each.is_as_written ? "" : "*");
  }
  return result;
}

TEST(columns, are_those_of_the_file) {
  EXPECT_EQ(placed("\xEF\xBB\xBF\ta  /*é*/ größe;\r\n#if 0\r\nx\r\n#endif\r\n  b"), "a@1:2 größe@1:12 ;@1:19 b@5:3");
  EXPECT_EQ(placed("a" + repeated("\n", 20) + " b *\\\n c\\\n+d"), "a@1:1 b@21:2 *@21:4 c@22:2 +@23:1 d@23:2");
  EXPECT_EQ(placed("R\"(\n# 9 \"x\"\n)\" a"), "R\"(\n# 9 \"x\"\n)\"@1:1 a@3:4");
}

TEST(columns, an_expansion_stands_at_its_macro_and_an_argument_where_it_is_written) {
  EXPECT_EQ(placed("#define F(x) x + y\n  F(z) + y;"), "z@2:5* +@2:3* y@2:3* +@2:8 y@2:10 ;@2:11");
  EXPECT_EQ(placed("#define API\n#define T long int\nAPI T f(T);"),
            "long@3:1* int@3:1* f@3:7 (@3:8 long@3:9* int@3:9* )@3:10 ;@3:11");
}

TEST(columns, a_call_of_several_lines_stands_on_its_first) {
  EXPECT_EQ(placed("#define F(x, y) int x;\nF(a,\n  b) int c;"), "int@2:1* a@2:3* ;@2:1* int@3:6 c@3:10 ;@3:11");
  EXPECT_EQ(placed("#define NONE(...)\nNONE(a,\n  b) c;"), "c@3:6 ;@3:7");
}

TEST(columns, a_system_macro_does_not_split_its_line) {
  EXPECT_EQ(placed("#include <stddef.h>\na = NULL,  b;"), "a@2:1 =@2:3 __null@2:5* ,@2:9 b@2:12 ;@2:13");
}

TEST(columns, follow_line_directives) {
  EXPECT_EQ(placed("a\n#line 100 \"grammar.y\"\n  b\n#if 0\n#line 7\n#endif\n#line 2\n   c" + repeated("\n", 20) +
                   "    d\n#define N 50\n#line N\n     e"),
            "a@1:1 b@100:3 c@2:4 d@22:5 e@50:6");
  EXPECT_EQ(placed("#line 9\n a\n#line 9\n  b"), "a@9:2 b@9:3");
}

TEST(columns, a_line_of_very_many_macros_is_no_obstacle) {
  scanned text(scan_source("#define A 1\nint t[] = {" + repeated("A,", 50'000) + "};\n  next"));
  EXPECT_EQ(text.index.token_at(text.end() - 1).column, 3);
}

TEST(columns, a_predicate_is_quoted_as_it_is_written) {
  scanned text(
      scan_source("#define N 3\n#define POSITIVE(x) pre(x  >  0)\n"
                  "int f(int a) pre( a<N /* c */ &&\n g(a) ) post(r : r != N) POSITIVE(a);"));
  std::vector<std::string> found;
  for (int i = 1; i < text.end(); ++i)
    if (text.text_of(i - 1) == "pre" || text.text_of(i) == ":")
      found.push_back(predicate_text(text.index, position(i)));
  EXPECT_EQ(found, (std::vector<std::string>{"a<N && g(a)", "r != N", "a > 0"}));
}

}  // namespace
}  // namespace sheen::generator::testing
