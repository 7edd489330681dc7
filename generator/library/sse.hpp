// The built-in functions behind the common intrinsics of SSE and SSE2. The other intrinsics are operators on vectors.
#pragma once

#include <sheen/generator/library/bit.hpp>

#include <cstdint>

namespace sheen::generator::library {

namespace detail {

using floats = float __attribute__((vector_size(16)));
using doubles = double __attribute__((vector_size(16)));
using words = int __attribute__((vector_size(16)));
using longs = long long __attribute__((vector_size(16)));
using unsigned_words = unsigned __attribute__((vector_size(16)));
using unsigned_longs = unsigned long long __attribute__((vector_size(16)));

// These give the second operand if either is a NaN.
template <class T> T first_if_less(T a, T b) { return a < b ? a : b; }
template <class T> T first_if_greater(T a, T b) { return a > b ? a : b; }

/// A number that does not fit gives the lowest one.
template <class T> int truncated(T x) { return x >= T(-0x1p31) && x < T(0x1p31) ? int(x) : INT32_MIN; }

inline floats with_first(floats a, float first) { return floats{first, a[1], a[2], a[3]}; }

}  // namespace detail

// clang-format off
using detail::floats, detail::doubles, detail::words, detail::longs;

inline floats builtin_ia32_addss(floats a, floats b) { return detail::with_first(a, a[0] + b[0]); }
inline floats builtin_ia32_subss(floats a, floats b) { return detail::with_first(a, a[0] - b[0]); }
inline floats builtin_ia32_mulss(floats a, floats b) { return detail::with_first(a, a[0] * b[0]); }
inline floats builtin_ia32_divss(floats a, floats b) { return detail::with_first(a, a[0] / b[0]); }
inline floats builtin_ia32_sqrtss(floats a) { return detail::with_first(a, sqrt(a[0])); }
inline floats builtin_ia32_minss(floats a, floats b) { return detail::with_first(a, detail::first_if_less(a[0], b[0])); }
inline floats builtin_ia32_maxss(floats a, floats b) { return detail::with_first(a, detail::first_if_greater(a[0], b[0])); }
inline floats builtin_ia32_sqrtps(floats a) { return floats{sqrt(a[0]), sqrt(a[1]), sqrt(a[2]), sqrt(a[3])}; }
inline doubles builtin_ia32_sqrtpd(doubles a) { return doubles{sqrt(a[0]), sqrt(a[1])}; }
inline doubles builtin_ia32_sqrtsd(doubles a) { return doubles{sqrt(a[0]), a[1]}; }
inline doubles builtin_ia32_addsd(doubles a, doubles b) { return doubles{a[0] + b[0], a[1]}; }
inline doubles builtin_ia32_subsd(doubles a, doubles b) { return doubles{a[0] - b[0], a[1]}; }
inline doubles builtin_ia32_mulsd(doubles a, doubles b) { return doubles{a[0] * b[0], a[1]}; }
inline doubles builtin_ia32_divsd(doubles a, doubles b) { return doubles{a[0] / b[0], a[1]}; }
// Processors differ in their estimates, and these are exact.
inline floats builtin_ia32_rcpps(floats a) { return 1.0f / a; }
inline floats builtin_ia32_rsqrtps(floats a) { return 1.0f / builtin_ia32_sqrtps(a); }
inline floats builtin_ia32_rcpss(floats a) { return detail::with_first(a, 1 / a[0]); }
inline floats builtin_ia32_rsqrtss(floats a) { return detail::with_first(a, 1 / sqrt(a[0])); }

inline floats builtin_ia32_minps(floats a, floats b) {
  using detail::first_if_less;
  return floats{first_if_less(a[0], b[0]), first_if_less(a[1], b[1]), first_if_less(a[2], b[2]), first_if_less(a[3], b[3])};
}
inline floats builtin_ia32_maxps(floats a, floats b) {
  using detail::first_if_greater;
  return floats{first_if_greater(a[0], b[0]), first_if_greater(a[1], b[1]), first_if_greater(a[2], b[2]), first_if_greater(a[3], b[3])};
}
inline doubles builtin_ia32_minpd(doubles a, doubles b) { return doubles{detail::first_if_less(a[0], b[0]), detail::first_if_less(a[1], b[1])}; }
inline doubles builtin_ia32_maxpd(doubles a, doubles b) { return doubles{detail::first_if_greater(a[0], b[0]), detail::first_if_greater(a[1], b[1])}; }

inline floats builtin_ia32_andps(floats a, floats b) { return floats(words(a) & words(b)); }
inline floats builtin_ia32_andnps(floats a, floats b) { return floats(~words(a) & words(b)); }
inline floats builtin_ia32_orps(floats a, floats b) { return floats(words(a) | words(b)); }
inline floats builtin_ia32_xorps(floats a, floats b) { return floats(words(a) ^ words(b)); }
inline doubles builtin_ia32_andpd(doubles a, doubles b) { return doubles(words(a) & words(b)); }
inline doubles builtin_ia32_andnpd(doubles a, doubles b) { return doubles(~words(a) & words(b)); }
inline doubles builtin_ia32_orpd(doubles a, doubles b) { return doubles(words(a) | words(b)); }
inline doubles builtin_ia32_xorpd(doubles a, doubles b) { return doubles(words(a) ^ words(b)); }
inline longs builtin_ia32_pandn128(longs a, longs b) { return ~a & b; }

inline floats builtin_ia32_cmpeqps(floats a, floats b) { return floats(a == b); }
inline floats builtin_ia32_cmpneqps(floats a, floats b) { return floats(a != b); }
inline floats builtin_ia32_cmpltps(floats a, floats b) { return floats(a < b); }
inline floats builtin_ia32_cmpleps(floats a, floats b) { return floats(a <= b); }
inline floats builtin_ia32_cmpgtps(floats a, floats b) { return floats(a > b); }
inline floats builtin_ia32_cmpgeps(floats a, floats b) { return floats(a >= b); }
inline floats builtin_ia32_cmpnltps(floats a, floats b) { return floats(~(a < b)); }
inline floats builtin_ia32_cmpnleps(floats a, floats b) { return floats(~(a <= b)); }
inline floats builtin_ia32_cmpngeps(floats a, floats b) { return floats(~(a >= b)); }
inline floats builtin_ia32_cmpunordps(floats a, floats b) { return floats((a != a) | (b != b)); }
inline doubles builtin_ia32_cmpeqpd(doubles a, doubles b) { return doubles(a == b); }
inline doubles builtin_ia32_cmpneqpd(doubles a, doubles b) { return doubles(a != b); }
inline doubles builtin_ia32_cmpltpd(doubles a, doubles b) { return doubles(a < b); }
inline doubles builtin_ia32_cmplepd(doubles a, doubles b) { return doubles(a <= b); }
inline doubles builtin_ia32_cmpngepd(doubles a, doubles b) { return doubles(~(a >= b)); }

inline int builtin_ia32_movmskps(floats a) {
  const auto signs = detail::unsigned_words(a) >> 31;
  return int(signs[0] | signs[1] << 1 | signs[2] << 2 | signs[3] << 3);
}
inline int builtin_ia32_movmskpd(doubles a) { return int(words(a)[1] < 0) | int(words(a)[3] < 0) << 1; }

[[gnu::always_inline]] inline floats builtin_ia32_shufps(floats a, floats b, int mask) {
  return floats{a[mask & 3], a[mask >> 2 & 3], b[mask >> 4 & 3], b[mask >> 6 & 3]};
}
[[gnu::always_inline]] inline words builtin_ia32_pshufd(words a, int mask) {
  return words{a[mask & 3], a[mask >> 2 & 3], a[mask >> 4 & 3], a[mask >> 6 & 3]};
}
[[gnu::always_inline]] inline doubles builtin_ia32_shufpd(doubles a, doubles b, int mask) { return doubles{a[mask & 1], b[mask >> 1 & 1]}; }
[[gnu::always_inline]] inline int builtin_ia32_vec_ext_v4si(words a, int lane) { return a[lane]; }
inline floats builtin_ia32_unpcklps(floats a, floats b) { return floats{a[0], b[0], a[1], b[1]}; }
inline floats builtin_ia32_unpckhps(floats a, floats b) { return floats{a[2], b[2], a[3], b[3]}; }
inline floats builtin_ia32_movlhps(floats a, floats b) { return floats{a[0], a[1], b[0], b[1]}; }
inline floats builtin_ia32_movhlps(floats a, floats b) { return floats{b[2], b[3], a[2], a[3]}; }
inline doubles builtin_ia32_unpcklpd(doubles a, doubles b) { return doubles{a[0], b[0]}; }
inline doubles builtin_ia32_unpckhpd(doubles a, doubles b) { return doubles{a[1], b[1]}; }
inline words builtin_ia32_punpckldq128(words a, words b) { return words{a[0], b[0], a[1], b[1]}; }
inline words builtin_ia32_punpckhdq128(words a, words b) { return words{a[2], b[2], a[3], b[3]}; }
inline longs builtin_ia32_punpcklqdq128(longs a, longs b) { return longs{a[0], b[0]}; }
inline longs builtin_ia32_punpckhqdq128(longs a, longs b) { return longs{a[1], b[1]}; }

inline floats builtin_ia32_cvtdq2ps(words a) { return floats{float(a[0]), float(a[1]), float(a[2]), float(a[3])}; }
inline words builtin_ia32_cvttps2dq(floats a) {
  return words{detail::truncated(a[0]), detail::truncated(a[1]), detail::truncated(a[2]), detail::truncated(a[3])};
}
inline words builtin_ia32_cvtps2dq(floats a) { return builtin_ia32_cvttps2dq(floats{rint(a[0]), rint(a[1]), rint(a[2]), rint(a[3])}); }
inline int builtin_ia32_cvttss2si(floats a) { return detail::truncated(a[0]); }
inline int builtin_ia32_cvtss2si(floats a) { return detail::truncated(rint(a[0])); }
inline doubles builtin_ia32_cvtsi2sd(doubles a, int b) { return doubles{double(b), a[1]}; }
inline floats builtin_ia32_cvtsi2ss(floats a, int b) { return detail::with_first(a, float(b)); }
inline doubles builtin_ia32_cvtdq2pd(words a) { return doubles{double(a[0]), double(a[1])}; }
inline int builtin_ia32_cvttsd2si(doubles a) { return detail::truncated(a[0]); }
inline doubles builtin_ia32_cvtps2pd(floats a) { return doubles{a[0], a[1]}; }
inline floats builtin_ia32_cvtpd2ps(doubles a) { return floats{float(a[0]), float(a[1]), 0, 0}; }

inline words builtin_ia32_pslldi128(words a, unsigned count) { return count > 31 ? words{} : words(detail::unsigned_words(a) << count); }
inline words builtin_ia32_psrldi128(words a, unsigned count) { return count > 31 ? words{} : words(detail::unsigned_words(a) >> count); }
inline words builtin_ia32_psradi128(words a, unsigned count) { return a >> int(count > 31 ? 31 : count); }
inline longs builtin_ia32_psllqi128(longs a, unsigned count) { return count > 63 ? longs{} : longs(detail::unsigned_longs(a) << count); }
inline longs builtin_ia32_psrlqi128(longs a, unsigned count) { return count > 63 ? longs{} : longs(detail::unsigned_longs(a) >> count); }
inline longs builtin_ia32_pmuludq128(words a, words b) {
  return longs(detail::unsigned_longs{std::uint64_t{unsigned(a[0])} * unsigned(b[0]), std::uint64_t{unsigned(a[2])} * unsigned(b[2])});
}
// clang-format on

}  // namespace sheen::generator::library
