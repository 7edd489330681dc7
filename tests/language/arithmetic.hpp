// Literals, operators, promotions and casts.
#pragma once

#include <limits>

#include "language/probe.hpp"

namespace language_test::arithmetic {

[[= sheen::stage]] inline probe literals(probe p) {
  SAME(2147483647);
  SAME(2147483648);
  SAME(-2147483648);
  SAME(0x80000000);
  SAME(0xFFFFFFFFFFFFFFFF);
  SAME(0b1010'0101 + 017 + 1'000);
  SAME(1u + 2l);
  SAME(3ull);
  SAME(4uz);
  SAME('a');
  SAME('\xFF');
  SAME('\n' + '\0' + '\'' + '\101');
  SAME(u8'a');
  SAME(U'\xE9');
  SAME(true);
  SAME(0.1f);
  SAME(0.1);
  SAME(.5e1 + 1.E-2);
  SAME(0x1.8p-3f);
  SAME(float(0.1L)), SAME(static_cast<double>(3.14159265358979323846L));
  SAME(float(1.5f16 * 3));
  SAME(16777217.0f);
  SAME(1.00000005960464477539062500001f);
  SAME("sheen"[p.n % 6]);
  SAME(sizeof "two" + sizeof(p.a++) + alignof(double));
  SAME(p.a);
  return p;
}

[[= sheen::stage]] inline probe integers(probe p) {
  int a = p.a, b = p.b;
  unsigned u = p.u;
  SAME(a + b * 3 - (a - b) - -a);
  SAME(a / b);
  SAME(a % b);
  SAME(a / 4 * 100 + a % 4);
  SAME(a / -8 * 100 + a % -8);
  SAME(u / b);
  SAME(u % 7);
  SAME(a >> p.n);
  SAME(a << p.n);
  SAME(u >> (p.n * 4 + 3));
  SAME(a << std::uint64_t(p.n));
  SAME(p.w >> (p.n * 9));
  SAME(std::int64_t(p.w) >> (p.n * 9));
  SAME(std::int64_t(p.w | 1) / b);
  SAME(std::int64_t(p.w | 1) % b);
  SAME(p.w * p.w + p.w / (u | 1));
  SAME(~a & b | a ^ 5);
  SAME(1 + 2 << p.n & 12 == 12);
  SAME(compl a bitand 7 xor (not b or (a and b)));
  SAME(-u);
  SAME(!a + !!b);
  SAME((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a != b));
  SAME(a < u);
  SAME(long(a) < u);
  SAME(a < b < 1);
  SAME(a ? b ? 1 : 2 : 3);
  SAME((a++, b--, a + b));
  SAME(a++ - --b);
  SAME(a = b = 7);
  SAME((a += 2) *= 3);
  SAME(++ ++a);
  SAME(a -= p.a), SAME(a /= p.b), SAME(a %= 5), SAME(a <<= 2), SAME(a >>= 1);
  SAME(a &= 0x3C), SAME(a |= p.n), SAME(a ^= p.a);
  return p;
}

[[= sheen::stage]] inline probe promotions(probe p) {
  std::uint8_t byte = p.u;
  std::int8_t tiny = p.u;
  std::uint16_t half = p.u;
  short small = p.u;
  bool flag = p.a;
  SAME(byte + byte);
  SAME(~byte);
  SAME(-half);
  SAME(+tiny);
  SAME(byte >> 9);
  SAME(byte << 9);
  SAME(tiny == byte);
  SAME(small * tiny);
  SAME(tiny + 1u);
  SAME(tiny + p.w);
  SAME(p.u + -1l);
  SAME(flag + flag);
  SAME(flag & true);
  SAME(flag ? byte : byte);
  SAME(flag ? byte : tiny);
  SAME(flag ? -1 : p.u);
  SAME(flag ? p.a : p.x);
  SAME(char32_t(p.u) + 1);
  SAME(char16_t(p.u) - 1);
  SAME(byte += 200);
  SAME(byte++), SAME(++byte);
  SAME(tiny -= 100);
  SAME(tiny /= -1);
  SAME(tiny >>= 2);
  SAME(byte /= -3);
  SAME(byte <<= 3);
  SAME(half *= 3);
  SAME(small--), SAME(small);
  SAME(flag += 2);
  SAME(flag ^= p.n);
  int a = p.a;
  SAME(a *= 0.75);
  SAME(a += p.x);
  SAME(a /= 3u);
  return p;
}

[[= sheen::stage]] inline probe casts(probe p) {
  SAME(std::int8_t(p.u));
  SAME((unsigned char)p.a);
  SAME(static_cast<std::uint64_t>(std::int8_t(p.u)));
  SAME(std::int64_t(std::uint8_t(p.a)));
  SAME(long(unsigned(p.a)));
  SAME((unsigned long long int)(short)p.w);
  SAME(int(p.w));
  SAME(bool(p.w & 0xFF00000000));
  SAME(bool(p.x));
  SAME(int(p.x));
  SAME(std::int8_t(p.x));
  SAME(unsigned(p.x * p.x * 1e6f));
  SAME(std::int64_t(p.x * 1e15));
  SAME(float(p.u));
  SAME(float(int(p.u)));
  SAME(float(p.w));
  SAME(double(p.w));
  SAME(double(std::int64_t(p.w)));
  SAME(float(p.x * 0.1));
  SAME(float(p.a > 0));
  SAME((float)-p.a * 2);
  SAME(int{} + unsigned() + long{p.a});
  SAME(auto(p.a));
  (void)++p.a;
  SAME(p.a);
  return p;
}

[[= sheen::stage]] inline probe quotients_and_roots(probe p) {
  const float zero = 0;
  SAME(p.y / zero);
  SAME(zero / p.y);
  SAME(zero / float(p.n));
  SAME(double(p.y) / zero);
  SAME(int(float(p.b) / float(p.b)));
  SAME(p.x / 3);
  SAME(std::sqrt(p.x));
  SAME(float(p.u | 0x80000000u));
  return p;
}

[[= sheen::stage]] inline probe floating(probe p) {
  float x = p.x, y = p.y;
  const float infinity = std::numeric_limits<float>::infinity() * y;
  const float nan = infinity * 0;
  SAME(x * y + x);
  SAME(x * 0.1 + y);
  SAME((x + 1e10f) - 1e10f);
  SAME(x + y + 1e-3f);
  SAME(x * 0);
  SAME(x + 0);
  SAME(0 - x);
  SAME(-x);
  SAME(x + p.w);
  NEAR(x / y);
  NEAR(p.a / double(p.b));
  SAME(infinity - infinity);
  SAME(y * 3e38f * 3e38f);
  SAME(bool(nan));
  SAME(!nan);
  SAME((nan < x) + 2 * (nan >= x) + 4 * (nan == nan) + 8 * (nan != nan) + 16 * !(nan > x));
  SAME(x == -x);
  SAME(x * 0.1f == x * 0.1);
  SAME(x++), SAME(--x);
  SAME(x *= 0.1);
  SAME(y -= p.a);
  return p;
}

/// A driver would like to merge each of these pairs of conversions.
[[= sheen::stage]] inline probe round_trips(probe p) {
  const int odd = 16777217 + 2 * p.a;
  SAME(int(float(odd)));
  SAME(float(odd) == float(odd - 1));
  SAME(double(float(p.x * 0.1)));
  SAME(float(int(p.x)));
  SAME(float((1ull << 63) + (1ull << 39) + (p.n & 1)));
  return p;
}

}  // namespace language_test::arithmetic
