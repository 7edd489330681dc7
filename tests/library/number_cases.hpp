// <bit>, <functional>, and the functions of single numbers. It has no include guard: see mirrored.hpp.

namespace number_cases {

using library_test::record, library_test::sample;

template <class T> void note_bits(record& out, T x, int turn) {
  out(std::popcount(x), std::bit_width(x), std::countl_zero(x), std::countl_one(x), std::countr_zero(x),
      std::countr_one(x));
  out(std::has_single_bit(x), std::bit_floor(x), std::bit_ceil(T(x >> 1)), std::rotl(x, turn), std::rotr(x, turn),
      std::byteswap(x));
}

[[= sheen::stage]] inline record bits(sample s) {
  record out;
  const int turn = s.k % 2 == 0 ? 4 * s.n - 96 : int(s.words[3]);
  note_bits(out, std::uint8_t(s.words[0]), turn);
  note_bits(out, std::uint16_t(s.words[0]), turn);
  note_bits(out, s.words[0], turn);
  note_bits(out, std::uint64_t(s.words[0]) << 32 | s.words[1], turn);
  out(std::byteswap(std::int16_t(s.words[1])), std::byteswap(int(s.words[1])),
      std::bit_cast<float>(s.words[2] >> 2 | 0x800000));
  return out;
}

template <class T> void note_arithmetic(record& out, T a, T b) {
  out(std::midpoint(a, b), std::saturating_add(a, b), std::saturating_sub(a, b), std::saturating_mul(a, b));
  out(std::saturating_div(a, b == 0 ? T(3) : b), std::saturating_cast<std::int8_t>(a),
      std::saturating_cast<unsigned>(a));
  out(std::gcd(T(a / 2), T(b / 2)), std::lcm(T(a % 11), T(b % 11)), std::in_range<std::uint16_t>(a));
}

[[= sheen::stage]] inline record integers(sample s) {
  record out;
  const std::uint32_t a = s.words[0], b = s.words[1];
  const std::uint64_t c = std::uint64_t(a) << 32 | s.words[2], d = std::uint64_t(s.words[3]) << 32 | b;
  note_arithmetic(out, std::int8_t(a), std::int8_t(b));
  note_arithmetic(out, std::uint16_t(a), std::uint16_t(b));
  note_arithmetic(out, int(a), int(b));
  note_arithmetic(out, a, b);
  note_arithmetic(out, std::int64_t(c), std::int64_t(d));
  note_arithmetic(out, c, d);
  out(std::cmp_less(int(a), b), std::cmp_greater(a, int(b)), std::cmp_equal(a, int(b)),
      std::cmp_not_equal(std::int8_t(a), d));
  out(std::cmp_less_equal(c, int(b)), std::cmp_greater_equal(std::int64_t(c), b), std::gcd(-s.n, 12L));
  out(std::abs(s.k - 9), std::abs(std::int8_t(a)), std::abs(std::int64_t(c) / 2), std::labs(9 - s.n));
  out(std::div(s.k - 20, 7).quot, std::div(s.k - 20, 7).rem, std::div(std::int64_t(c), 9L).rem);
  return out;
}

enum class suit : std::int8_t { clubs = -3, hearts = 5 };

[[= sheen::stage]] inline record utilities(sample s) {
  record out;
  const int a = s.few[0] - 9, b = s.few[1] + 1;
  out(std::plus<int>()(a, b), std::minus<int>()(a, b), std::multiplies<int>()(a, b), std::divides<int>()(a, b),
      std::modulus<int>()(a, b));
  out(std::plus<>()(a, 0.5f), std::divides<>()(a, b), std::modulus<>()(a, b), std::negate<>()(a), std::identity()(a));
  out(std::bit_and<int>()(a, b), std::bit_or<int>()(a, b), std::bit_xor<int>()(a, b), std::bit_not<int>()(a));
  out(std::bit_and<>()(a, b), std::bit_or<>()(a, b), std::bit_not<>()(a),
      std::plus<std::uint8_t>()(250, std::uint8_t(b)));
  out(std::logical_and<int>()(a, s.k), std::logical_or<int>()(a, s.k), std::logical_not<int>()(a));
  out(std::logical_and<>()(a, s.k), std::logical_or<>()(a, s.k), std::logical_not<>()(a));
  const float x = s.reals[0], y = s.reals[1];
  out(std::less<float>()(x, y), std::greater<float>()(x, y), std::less_equal<float>()(x, y),
      std::greater_equal<float>()(x, y));
  out(std::less<>()(x, y), std::greater<>()(x, y), std::less_equal<>()(x, y), std::greater_equal<>()(x, y));
  out(std::equal_to<float>()(x, y), std::not_equal_to<float>()(x, y), std::equal_to<>()(x, a),
      std::not_equal_to<>()(x, a));
  std::swap(s.n, s.k);
  out(std::exchange(s.n, 7));
  out(s.n, std::as_const(s.k), std::to_underlying(a < 0 ? suit::clubs : suit::hearts),
      std::invoke(std::minus<>(), a, b));
  if (b < 0) std::unreachable();
  return out;
}

/// Only exact results are noted: the sweeps cover the rest.
[[= sheen::stage]] inline record mixed_arguments(sample s) {
  record out;
  const float x = s.reals[0] == s.reals[0] ? s.reals[0] : 0.5f, y = s.reals[1];
  const int n = s.n;
  out(std::floor(n), std::fabs(-n), std::round(n), std::fmod(x, 3), std::fmod(n, 2.5f), std::copysign(n, x),
      std::fdim(x, 0.1));
  out(std::fmax(y, 1), std::fmin(0.1, y), std::fma(x, n, 0.1f), std::lerp(x, n, 0.3f), std::ldexp(n, -3),
      std::scalbln(x, 4L));
  out(std::pow(n, 2), std::pow(-2.0f, n), std::exp2(n), std::hypot(3 * n, 4.0f * float(n)), std::ilogb(n),
      std::logb(n));
  out(std::isnan(n), std::isfinite(n), std::signbit(-n), std::isless(n, y), std::nextafter(x, 0.0),
      std::midpoint(x, y));
  out(std::lround(x), std::lrint(x), long(std::llround(x)), long(std::llrint(x)), std::abs(y), std::abs(double(y)),
      std::rint(x));
  return out;
}

[[= sheen::stage]] inline record c_names(sample s) {
  record out;
  const float x = s.reals[0], y = s.reals[1], unit = x * 0.0625f;
  out(std::floorf(x), std::ceilf(x), std::truncf(x), std::roundf(x), std::rintf(x), std::nearbyintf(x), std::fabsf(x),
      std::logbf(x));
  out(std::fmodf(x, y), std::remainderf(x, y), std::fminf(x, 0.5f), std::fmaxf(x, 0.5f), std::fdimf(x, y),
      std::fmaf(x, y, x));
  out(std::copysignf(2, unit < 0 ? -1 : 1), std::nextafterf(x + 20, y), std::ldexpf(x, s.k), std::scalbnf(x, -s.k),
      std::ilogbf(x));
  int exponent = 0, quotient = 0;
  float whole = 0;
  out(std::frexpf(x, &exponent), std::modff(x, &whole), std::remquof(float(s.n), 7, &quotient));
  out(exponent, whole, quotient % 8, std::lroundf(float(s.n) * 0.25f), std::lrintf(float(s.n) * 0.25f));
  auto same = [](float a, float b) { return a == b || (a != a && b != b); };
  out(same(std::sqrtf(x), std::sqrt(x)), same(std::cbrtf(x), std::cbrt(x)), same(std::hypotf(x, y), std::hypot(x, y)));
  out(same(std::expf(x), std::exp(x)), same(std::exp2f(x), std::exp2(x)), same(std::expm1f(x), std::expm1(x)));
  out(same(std::logf(x), std::log(x)), same(std::log2f(x), std::log2(x)), same(std::log10f(x), std::log10(x)));
  out(same(std::log1pf(x), std::log1p(x)), same(std::powf(x, y), std::pow(x, y)),
      same(std::atan2f(x, y), std::atan2(x, y)));
  out(same(std::sinf(x), std::sin(x)), same(std::cosf(x), std::cos(x)), same(std::tanf(x), std::tan(x)));
  out(same(std::asinf(unit), std::asin(unit)), same(std::acosf(unit), std::acos(unit)),
      same(std::atanf(x), std::atan(x)));
  out(same(std::sinhf(x), std::sinh(x)), same(std::coshf(x), std::cosh(x)), same(std::tanhf(x), std::tanh(x)));
  out(same(std::asinhf(x), std::asinh(x)), same(std::acoshf(x), std::acosh(x)),
      same(std::atanhf(unit), std::atanh(unit)));
  out(same(std::erff(x), std::erf(x)), same(std::erfcf(x), std::erfc(x)));
  out(same(std::tgammaf(x), std::tgamma(x)), same(std::lgammaf(x), std::lgamma(x)));
  return out;
}

}  // namespace number_cases
