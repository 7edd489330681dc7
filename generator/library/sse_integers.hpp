// The built-in functions behind SSE2's intrinsics on bytes and 16-bit integers.
#pragma once

#include <sheen/generator/library/sse.hpp>

namespace sheen::generator::library {

namespace detail {

using bytes = char __attribute__((vector_size(16)));
using shorts = short __attribute__((vector_size(16)));
using signed_bytes = signed char __attribute__((vector_size(16)));
using unsigned_bytes = unsigned char __attribute__((vector_size(16)));
using unsigned_shorts = unsigned short __attribute__((vector_size(16)));

inline int saturated(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

template <class Vector, class Lane> Vector each_lane(Lane lane) {
  Vector made{};
  for (int i = 0; i < int(16 / sizeof made[0]); ++i) made[i] = lane(i);
  return made;
}

/// `a + sign * b`, within the limits.
template <class Lanes, class Vector> Vector saturated_sum(Vector a, Vector b, int sign, int low, int high) {
  const Lanes x = Lanes(a), y = Lanes(b);
  return each_lane<Vector>([&](int i) { return saturated(x[i] + (sign * y[i]), low, high); });
}

template <class Vector, int Count, class Wide> Vector packed(Wide a, Wide b, int low, int high) {
  return each_lane<Vector>([&](int i) { return saturated(i < Count ? a[i % Count] : b[i % Count], low, high); });
}

template <int First, class Vector> Vector interleaved(Vector a, Vector b) {
  return each_lane<Vector>([&](int i) { return i % 2 == 0 ? a[First + (i / 2)] : b[First + (i / 2)]; });
}

template <class Lanes, class Vector> Vector averaged(Vector a, Vector b) {
  const Lanes x = Lanes(a), y = Lanes(b);
  return Vector((x | y) - ((x ^ y) >> 1));
}

}  // namespace detail

// clang-format off
using detail::bytes, detail::shorts, detail::signed_bytes, detail::unsigned_bytes, detail::unsigned_shorts;

inline bytes builtin_ia32_paddsb128(bytes a, bytes b) { return detail::saturated_sum<signed_bytes>(a, b, 1, -128, 127); }
inline bytes builtin_ia32_psubsb128(bytes a, bytes b) { return detail::saturated_sum<signed_bytes>(a, b, -1, -128, 127); }
inline bytes builtin_ia32_paddusb128(bytes a, bytes b) { return detail::saturated_sum<unsigned_bytes>(a, b, 1, 0, 255); }
inline bytes builtin_ia32_psubusb128(bytes a, bytes b) { return detail::saturated_sum<unsigned_bytes>(a, b, -1, 0, 255); }
inline shorts builtin_ia32_paddsw128(shorts a, shorts b) { return detail::saturated_sum<shorts>(a, b, 1, -32768, 32767); }
inline shorts builtin_ia32_psubsw128(shorts a, shorts b) { return detail::saturated_sum<shorts>(a, b, -1, -32768, 32767); }
inline shorts builtin_ia32_paddusw128(shorts a, shorts b) { return detail::saturated_sum<unsigned_shorts>(a, b, 1, 0, 65535); }
inline shorts builtin_ia32_psubusw128(shorts a, shorts b) { return detail::saturated_sum<unsigned_shorts>(a, b, -1, 0, 65535); }
inline bytes builtin_ia32_pavgb128(bytes a, bytes b) { return detail::averaged<unsigned_bytes>(a, b); }
inline shorts builtin_ia32_pavgw128(shorts a, shorts b) { return detail::averaged<unsigned_shorts>(a, b); }
inline bytes builtin_ia32_pminub128(bytes a, bytes b) { return unsigned_bytes(a) < unsigned_bytes(b) ? a : b; }
inline bytes builtin_ia32_pmaxub128(bytes a, bytes b) { return unsigned_bytes(a) < unsigned_bytes(b) ? b : a; }
inline shorts builtin_ia32_pminsw128(shorts a, shorts b) { return a < b ? a : b; }
inline shorts builtin_ia32_pmaxsw128(shorts a, shorts b) { return a < b ? b : a; }

inline bytes builtin_ia32_packsswb128(shorts a, shorts b) { return detail::packed<bytes, 8>(a, b, -128, 127); }
inline bytes builtin_ia32_packuswb128(shorts a, shorts b) { return detail::packed<bytes, 8>(a, b, 0, 255); }
inline shorts builtin_ia32_packssdw128(words a, words b) { return detail::packed<shorts, 4>(a, b, -32768, 32767); }
inline bytes builtin_ia32_punpcklbw128(bytes a, bytes b) { return detail::interleaved<0>(a, b); }
inline bytes builtin_ia32_punpckhbw128(bytes a, bytes b) { return detail::interleaved<8>(a, b); }
inline shorts builtin_ia32_punpcklwd128(shorts a, shorts b) { return detail::interleaved<0>(a, b); }
inline shorts builtin_ia32_punpckhwd128(shorts a, shorts b) { return detail::interleaved<4>(a, b); }

inline shorts builtin_ia32_psllwi128(shorts a, unsigned count) { return count > 15 ? shorts{} : shorts(unsigned_shorts(a) << int(count)); }
inline shorts builtin_ia32_psrlwi128(shorts a, unsigned count) { return count > 15 ? shorts{} : shorts(unsigned_shorts(a) >> int(count)); }
inline shorts builtin_ia32_psrawi128(shorts a, unsigned count) { return a >> int(count > 15 ? 15 : count); }
// clang-format on

inline shorts builtin_ia32_pmulhw128(shorts a, shorts b) {
  return detail::each_lane<shorts>([&](int i) { return a[i] * b[i] >> 16; });
}

inline shorts builtin_ia32_pmulhuw128(shorts a, shorts b) {
  return detail::each_lane<shorts>([&](int i) { return (a[i] & 0xFFFFU) * (b[i] & 0xFFFFU) >> 16; });
}

inline words builtin_ia32_pmaddwd128(shorts a, shorts b) {
  return detail::each_lane<words>(
      [&](int i) { return unsigned(a[2 * i] * b[2 * i]) + (a[(2 * i) + 1] * b[(2 * i) + 1]); });
}

inline longs builtin_ia32_psadbw128(bytes a, bytes b) {
  const auto gaps = unsigned_bytes(builtin_ia32_pmaxub128(a, b)) - unsigned_bytes(builtin_ia32_pminub128(a, b));
  words sums{};
  for (int i = 0; i < 16; ++i) sums[i / 8 * 2] += gaps[i];
  return longs(sums);
}

inline int builtin_ia32_pmovmskb128(bytes a) {
  int signs = 0;
  for (int i = 0; i < 16; ++i) signs |= (a[i] >> 7 & 1) << i;
  return signs;
}

// These count in bits.
[[gnu::always_inline]] inline longs builtin_ia32_psrldqi128(longs a, int count) {
  const auto from = bytes(a);
  return longs(
      detail::each_lane<bytes>([&](int i) { return i + (count / 8) < 16 ? from[(i + (count / 8)) & 15] : 0; }));
}

[[gnu::always_inline]] inline longs builtin_ia32_pslldqi128(longs a, int count) {
  const auto from = bytes(a);
  return longs(detail::each_lane<bytes>([&](int i) { return i >= count / 8 ? from[(i - (count / 8)) & 15] : 0; }));
}

}  // namespace sheen::generator::library
