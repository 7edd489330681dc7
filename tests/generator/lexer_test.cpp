#include <gtest/gtest.h>

#include "memory_texts.hpp"

namespace sheen::generator::testing {
namespace {

std::vector<token> lexed(const std::string& text) {
  lexer reader({"", reinterpret_cast<const unsigned char*>(text.c_str()), static_cast<int>(text.size())}, 0);
  std::vector<token> tokens;
  for (token next = reader.next(); next.kind != token_kind::end; next = reader.next()) tokens.push_back(next);
  return tokens;
}

std::vector<name> words_of(const std::string& text) {
  std::vector<name> words;
  for (const token& each : lexed(text)) words.push_back(each.word);
  return words;
}

std::string locations(const std::string& text) {
  std::string result;
  for (const token& each : lexed(text)) result += decimal(each.line) + ":" + decimal(each.column) + " ";
  return result;
}

TEST(lexer, reads_each_punctuator_whole) {
  for (const char* symbol :
       {"{",  "}", "[", "]",  "(",  ")",   ";",  ":",  "...", "?",  "::",  ".",   ".*", "->", "->*", "~",  "!",  "+",
        "-",  "*", "/", "%",  "^",  "^^",  "&",  "|",  "=",   "+=", "-=",  "*=",  "/=", "%=", "^=",  "&=", "|=", "==",
        "!=", "<", ">", "<=", ">=", "<=>", "&&", "||", "<<",  ">>", "<<=", ">>=", "++", "--", ",",   "#",  "##"})
    EXPECT_EQ(words_of(symbol), std::vector{name_of(symbol)}) << symbol;
}

TEST(lexer, takes_the_longest_token) {
  EXPECT_EQ(preprocessed("a+++b---c**d..e>>>=f<<<g&&&h===i:::j-*k"),
            "a ++ + b -- - c * * d . . e >> >= f << < g && & h == = i :: : j - * k");
}

TEST(lexer, alternative_tokens_mean_their_symbols) {
  EXPECT_EQ(words_of("and or not xor bitand bitor compl and_eq or_eq xor_eq not_eq"),
            words_of("&& || ! ^ & | ~ &= |= ^= !="));
  EXPECT_EQ(words_of("<% %> <: :> %: %:%: a<::>"), words_of("{ } [ ] # ## a[]"));
  EXPECT_EQ(words_of("list<::item> a<:::b:> c%=d"), words_of("list < :: item > a [ :: b ] c %= d"));
  EXPECT_EQ(preprocessed("%:define A 1\nA"), "1");
}

TEST(lexer, tells_keywords_from_names) {
  const std::vector<token> tokens = lexed("if iffy größe $x not");
  ASSERT_EQ(tokens.size(), 5);
  EXPECT_EQ(tokens[0].kind, token_kind::keyword);
  EXPECT_EQ(tokens[1].kind, token_kind::identifier);
  EXPECT_EQ(tokens[2].word, "größe"_n);
  EXPECT_EQ(tokens[3].kind, token_kind::identifier);
  EXPECT_EQ(tokens[4].kind, token_kind::punctuator);
}

TEST(lexer, reads_numbers_whole) {
  EXPECT_EQ(preprocessed("1'000'000+.5e-3f-0x1.8p+3*1.-1e5-1 0xe+1 f(1,'a')"),
            "1'000'000 + .5e-3f - 0x1.8p+3 * 1. - 1e5 - 1 0xe+1 f ( 1 , 'a' )");
}

TEST(lexer, quotes_hide_comments_and_brackets) {
  EXPECT_EQ(preprocessed(R"x(f("/* }\"\\",'"','\'',u8"//"sv,L'{'))x"),
            R"x(f ( "/* }\"\\" , '"' , '\'' , u8"//"sv , L'{' ))x");
}

TEST(lexer, a_stray_quote_ends_with_its_line) { EXPECT_EQ(preprocessed("#if 0\ndon't /* stop\n#endif\nx"), "x"); }

TEST(lexer, raw_strings_end_at_their_delimiter) {
  EXPECT_EQ(preprocessed("R\"ab(\n#define x y\n)\" )a\" )ab\"x"), "R\"ab(\n#define x y\n)\" )a\" )ab\" x");
  EXPECT_EQ(locations("u8R\"(\r\n\\\n)\" x"), "1:1 3:4 ");
  EXPECT_EQ(preprocessed("FOOR\"(\"x"), "FOOR \"(\"x");
}

TEST(lexer, skips_comments) {
  EXPECT_EQ(preprocessed("a/**/b/*/ c **/d// e /* \nf/ /g"), "a b d f / / g");
  EXPECT_EQ(preprocessed("a /* never closed"), "a");
}

TEST(lexer, counts_lines_with_any_ending) {
  for (const char* text : {"a\n b // c\n\n/*\n*/\td", "a\r\n b // c\r\n\r\n/*\r\n*/\td", "a\r b // c\r\r/*\r*/\td"})
    EXPECT_EQ(locations(text), "1:1 2:2 5:4 ");
}

TEST(lexer, columns_count_bytes_after_a_byte_order_mark) {
  EXPECT_EQ(locations("\xEF\xBB\xBFx /*é*/ y"), "1:1 1:10 ");
  EXPECT_EQ(preprocessed("\xEF\xBB\xBF#define A 1\r\nA\r\n"), "1");
}

TEST(lexer, control_bytes_are_blanks) { EXPECT_EQ(preprocessed(std::string_view("a\f\vb\0c//\0d\ne", 12)), "a b c e"); }

TEST(lexer, a_splice_may_stand_anywhere) {
  const std::string text = "#define twice(x) x+x // note\nint a=twice(b)<<=c->d/*e*/...;";
  const auto words_after_preprocessing = [](const std::string& source) {
    memory_texts texts(source);
    std::vector<name> words;
    for (int i = 1; i < texts.stream().tokens.size; ++i) words.push_back(texts.stream().tokens.items[i].word);
    return words;
  };
  const std::vector<name> expected = words_after_preprocessing(text);
  const char* const splices[] = {"\\\n", "\\\r\n", "\\ \t\n\\\n"};
  for (std::size_t at = 0; at <= text.size(); ++at)
    EXPECT_EQ(words_after_preprocessing(std::string(text).insert(at, splices[at % 3])), expected) << "at " << at;
}

TEST(lexer, lines_are_counted_through_splices) { EXPECT_EQ(locations("ab\\\ncd e // f\\\ng\nh"), "1:1 2:4 4:1 "); }

TEST(lexer, a_literal_with_a_splice_inside_is_undecided) {
  EXPECT_EQ(preprocessed("1\\\n2 'a\\\n' \"\\\\\n\"\" 3\\\n+4"), "<spelling> <spelling> <spelling> 3 + 4");
}

}  // namespace
}  // namespace sheen::generator::testing
