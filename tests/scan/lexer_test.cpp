#include "scan/lexer.hpp"

#include <gtest/gtest.h>

#include "scanned.hpp"

namespace sheen::generator::testing {
namespace {

using scan::lexeme;

/// The texts of the lexemes point into `text`.
std::vector<lexeme> lexed(const std::string& text) {
  scan::lexer reader(text);
  std::vector<lexeme> found;
  for (lexeme next = reader.next(); next.kind != token_kind::end; next = reader.next()) found.push_back(next);
  return found;
}

std::string spaced(const std::string& text) {
  std::string result;
  for (const lexeme& each : lexed(text)) result += (result.empty() ? "" : " ") + std::string(each.text);
  return result;
}

std::vector<name> words_of(const std::string& text) {
  std::vector<name> words;
  for (const lexeme& each : lexed(text)) words.push_back(each.word);
  return words;
}

std::string locations(const std::string& text) {
  std::string result;
  for (const lexeme& each : lexed(text)) result += decimal(each.line) + ":" + decimal(each.column) + " ";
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
  EXPECT_EQ(spaced("a+++b---c**d..e>>>=f<<<g&&&h===i:::j-*k"),
            "a ++ + b -- - c * * d . . e >> >= f << < g && & h == = i :: : j - * k");
}

TEST(lexer, alternative_tokens_mean_their_symbols) {
  EXPECT_EQ(words_of("and or not xor bitand bitor compl and_eq or_eq xor_eq not_eq"),
            words_of("&& || ! ^ & | ~ &= |= ^= !="));
  EXPECT_EQ(words_of("<% %> <: :> %: %:%: a<::>"), words_of("{ } [ ] # ## a[]"));
  EXPECT_EQ(words_of("list<::item> a<:::b:> c%=d"), words_of("list < :: item > a [ :: b ] c %= d"));
  EXPECT_EQ(words_of("__inline__ __const __signed__"), words_of("inline const signed"));
}

TEST(lexer, tells_keywords_from_names) {
  const std::vector<lexeme> tokens = lexed("if iffy größe $x not");
  ASSERT_EQ(tokens.size(), 5);
  EXPECT_EQ(tokens[0].kind, token_kind::keyword);
  EXPECT_EQ(tokens[1].kind, token_kind::identifier);
  EXPECT_EQ(tokens[2].word, "größe"_n);
  EXPECT_EQ(tokens[3].kind, token_kind::identifier);
  EXPECT_EQ(tokens[4].kind, token_kind::punctuator);
}

TEST(lexer, reads_numbers_whole) {
  EXPECT_EQ(spaced("1'000'000+.5e-3f-0x1.8p+3*1.-1e5-1 0xe+1 f(1,'a')"),
            "1'000'000 + .5e-3f - 0x1.8p+3 * 1. - 1e5 - 1 0xe+1 f ( 1 , 'a' )");
}

TEST(lexer, quotes_hide_comments_and_brackets) {
  EXPECT_EQ(spaced(R"x(f("/* }\"\\",'"','\'',u8"//"sv,L'{'))x"),
            R"x(f ( "/* }\"\\" , '"' , '\'' , u8"//"sv , L'{' ))x");
}

TEST(lexer, a_stray_quote_ends_with_its_line) { EXPECT_EQ(lexed("don't /* stop\nx").back().word, "x"_n); }

TEST(lexer, raw_strings_end_at_their_delimiter) {
  EXPECT_EQ(spaced("R\"ab(\n#define x y\n)\" )a\" )ab\"x"), "R\"ab(\n#define x y\n)\" )a\" )ab\"x");
  EXPECT_EQ(locations("u8R\"(\r\n\\\n)\" x"), "1:1 3:4 ");
  EXPECT_EQ(spaced("FOOR\"(\"x"), "FOOR \"(\"x");
}

TEST(lexer, skips_comments) {
  EXPECT_EQ(spaced("a/**/b/*/ c **/d// e /* \nf/ /g"), "a b d f / / g");
  EXPECT_EQ(spaced("a /* never closed"), "a");
}

TEST(lexer, counts_lines_with_any_ending) {
  for (const char* text : {"a\n b // c\n\n/*\n*/\td", "a\r\n b // c\r\n\r\n/*\r\n*/\td", "a\r b // c\r\r/*\r*/\td"})
    EXPECT_EQ(locations(text), "1:1 2:2 5:4 ");
}

TEST(lexer, columns_count_bytes_after_a_byte_order_mark) { EXPECT_EQ(locations("\xEF\xBB\xBFx /*é*/ y"), "1:1 1:10 "); }

TEST(lexer, control_bytes_are_blanks) { EXPECT_EQ(spaced(std::string("a\f\vb\0c//\0d\ne", 12)), "a b c e"); }

TEST(lexer, lines_are_counted_through_splices) {
  EXPECT_EQ(locations("a\\ \r\n+ e // f\\\ng\nh"), "1:1 2:1 2:3 4:1 ");
  EXPECT_FALSE(lexed("a \\\n#")[1].starts_line);
}

TEST(lexer, brackets_without_partners_are_unreadable_and_spare_the_braces) {
  scanned text("{ ( ] } x");
  EXPECT_EQ(text.index.token_at(1).partner, 4);
  EXPECT_EQ(text.index.token_at(2).kind, token_kind::unreadable);
  EXPECT_EQ(text.index.token_at(3).kind, token_kind::unreadable);
}

}  // namespace
}  // namespace sheen::generator::testing
