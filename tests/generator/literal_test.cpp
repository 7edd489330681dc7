#include <sheen/generator/source/literal.hpp>

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

namespace sheen::generator::testing {
namespace {

literal read_literal(std::string_view text) {
  const spelling bytes{reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size())};
  return text.ends_with('\'') ? read_character(bytes) : read_number(bytes);
}

literal host_literal(char value) { return {literal_type::plain_char, static_cast<std::uint64_t>(value)}; }
literal host_literal(char8_t value) { return {literal_type::char8, value}; }
literal host_literal(char16_t value) { return {literal_type::char16, value}; }
literal host_literal(char32_t value) { return {literal_type::char32, value}; }
literal host_literal(wchar_t value) { return {literal_type::wide_char, static_cast<std::uint64_t>(value)}; }
literal host_literal(_Float16 value) { return {literal_type::half, std::bit_cast<std::uint16_t>(value)}; }
literal host_literal(int value) { return {literal_type::signed_int, static_cast<std::uint64_t>(value)}; }
literal host_literal(unsigned value) { return {literal_type::unsigned_int, value}; }
literal host_literal(long value) { return {literal_type::signed_long, static_cast<std::uint64_t>(value)}; }
literal host_literal(unsigned long value) { return {literal_type::unsigned_long, value}; }
literal host_literal(long long value) { return {literal_type::signed_long_long, static_cast<std::uint64_t>(value)}; }
literal host_literal(unsigned long long value) { return {literal_type::unsigned_long_long, value}; }
literal host_literal(float value) { return {literal_type::single, std::bit_cast<std::uint32_t>(value)}; }
literal host_literal(double value) { return {literal_type::double_precision, std::bit_cast<std::uint64_t>(value)}; }
literal host_literal(long double value) { return {literal_type::extended, 0, value}; }

void expect_literal(std::string_view text, literal expected) {
  literal found = read_literal(text);
  if (found.type == literal_type::half) found = host_literal(_Float16(std::bit_cast<float>(std::uint32_t(found.bits))));
  EXPECT_EQ(found.type, expected.type) << text;
  EXPECT_EQ(found.bits, expected.bits) << text;
  EXPECT_EQ(found.extended, expected.extended) << text;
}

#define AS_HOST(written) expect_literal(#written, host_literal(written))

TEST(literal, integers_have_the_hosts_type_and_value) {
  // clang-format off
  AS_HOST(0); AS_HOST(7); AS_HOST(00); AS_HOST(0777); AS_HOST(0'17); AS_HOST(0b1010'0101); AS_HOST(0B1u); AS_HOST(0XfE);
  AS_HOST(0x1e5); AS_HOST(1'000'000); AS_HOST(2147483647); AS_HOST(2147483648); AS_HOST(0x7fffffff); AS_HOST(0x80000000);
  AS_HOST(020000000000); AS_HOST(0x100000000); AS_HOST(4294967295u); AS_HOST(4294967296U); AS_HOST(9223372036854775807);
  AS_HOST(0x8000000000000000); AS_HOST(18446744073709551615u); AS_HOST(1L); AS_HOST(1LL); AS_HOST(1uL); AS_HOST(1LU);
  AS_HOST(1ULL); AS_HOST(1LLu); AS_HOST(1z); AS_HOST(1uz); AS_HOST(1ZU); AS_HOST(0xffffffffffffffffLL); AS_HOST(0u);
  // clang-format on
}

TEST(literal, floats_have_the_hosts_type_and_value) {
  // clang-format off
  AS_HOST(0.); AS_HOST(.5); AS_HOST(0.1); AS_HOST(0.1f); AS_HOST(1e22); AS_HOST(1E+23); AS_HOST(09.5); AS_HOST(0e0F);
  AS_HOST(1'0.2'5e-0'1); AS_HOST(0x1p-1074); AS_HOST(0x.8P1f); AS_HOST(0x1.ffffffp0f); AS_HOST(0x1.000001p0f);
  AS_HOST(0x1.0000010000000000000001p0f); AS_HOST(3.4028235e38f); AS_HOST(1.4e-45f); AS_HOST(1.17549435e-38f);
  AS_HOST(1.7976931348623157e308); AS_HOST(2.2250738585072011e-308); AS_HOST(4.9e-324); AS_HOST(9007199254740993.0);
  AS_HOST(16777217.0f); AS_HOST(1.00000005960464477539062500000001f); AS_HOST(3.14159265358979323846264338327950288);
  AS_HOST(0.1f16); AS_HOST(65504.F16); AS_HOST(6e-8f16); AS_HOST(2049.0f16);
  AS_HOST(0.5L); AS_HOST(0.1l); AS_HOST(3.14159265358979323846264338327950288L); AS_HOST(1e-1940L); AS_HOST(0x1.0000000000000003p9L);
  // clang-format on
}

TEST(literal, characters_have_the_hosts_type_and_value) {
  // clang-format off
  AS_HOST('a'); AS_HOST('\n'); AS_HOST('\0'); AS_HOST('\''); AS_HOST('"'); AS_HOST('\\'); AS_HOST('\377'); AS_HOST('\x80');
  AS_HOST(u8'z'); AS_HOST(u8'\xff'); AS_HOST(u'\xffff'); AS_HOST(U'\x10ffff'); AS_HOST(L'a'); AS_HOST(L'\xffffffff');
  // clang-format on
}

#undef AS_HOST

TEST(literal, what_is_not_understood_is_unsupported) {
  for (const char* text : {"1.0f128", "1.0bf16", "10_km", "1.5i", "3h", "2d", "18446744073709551616",
                           "9223372036854775808", "1e99999", "'ab'", "'é'", "u'é'", R"('\u00e9')", R"('\x{41}')", "''"})
    EXPECT_EQ(read_literal(text).type, literal_type::unsupported) << text;
}

void expect_as_the_c_library(const std::string& text) {
  expect_literal(text, host_literal(std::strtod(text.c_str(), nullptr)));
  expect_literal(text + "f", host_literal(std::strtof(text.c_str(), nullptr)));
}

TEST(literal, random_decimals_round_as_the_c_library_does) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 6000 && !HasFailure(); ++i) {
    std::string text;
    for (std::uint64_t digits = 1 + random() % (i % 2 ? 9 : 30); digits > 0; --digits)
      text += char('0' + random() % 10);
    text.insert(random() % (text.size() + 1), ".");
    const int reach = i % 3 == 0 ? 340 : 50;
    if (i % 5 != 0) text += "e" + std::to_string(int(random() % (2 * reach)) - reach);
    expect_as_the_c_library(text);
  }
}

TEST(literal, ties_between_two_floats_round_as_the_c_library_does) {
  std::mt19937 random(2);
  for (int i = 0; i < 1000 && !HasFailure(); ++i) {
    const std::uint32_t bits = random() % 0x7F7FFFFF;
    const double tie = (double{std::bit_cast<float>(bits)} + std::bit_cast<float>(bits + 1)) / 2;
    for (const double near : {std::nextafter(tie, 0.0), tie, std::nextafter(tie, HUGE_VAL)}) {
      char text[160];
      std::snprintf(text, sizeof text, i % 2 ? "%.130e" : "%a", near);
      expect_as_the_c_library(text);
    }
  }
}

}  // namespace
}  // namespace sheen::generator::testing
