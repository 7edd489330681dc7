// GCC's built-in functions that the standard library has no twin of. `__builtin_NAME` is `builtin_NAME` here.
#pragma once

#include <sheen/generator/library/bit.hpp>

#include <type_traits>

namespace sheen::generator::library {

inline int builtin_ffs(int x) { return detail::lowest_bit(std::uint32_t(x)) + 1; }
inline int builtin_ffsl(long x) { return detail::lowest_bit(std::uint64_t(x)) + 1; }
inline int builtin_ffsll(long long x) { return builtin_ffsl(x); }
inline int builtin_parity(unsigned x) { return popcount(x) & 1; }
inline int builtin_parityl(unsigned long x) { return popcount(x) & 1; }
inline int builtin_parityll(unsigned long long x) { return popcount(x) & 1; }

template <class T> int builtin_popcountg(T x) {
  if constexpr (sizeof(T) > 8)
    return popcount(std::uint64_t(x)) + popcount(std::uint64_t(x >> 64));
  else
    return popcount(x);
}

template <class T> int builtin_clzg(T x, int of_zero = 0) {
  if constexpr (sizeof(T) > 8)
    return x == 0 ? of_zero : x >> 64 != 0 ? countl_zero(std::uint64_t(x >> 64)) : 64 + countl_zero(std::uint64_t(x));
  else
    return x == 0 ? of_zero : countl_zero(x);
}

template <class T> int builtin_ctzg(T x, int of_zero = 0) {
  if constexpr (sizeof(T) > 8)
    return x == 0                  ? of_zero
           : std::uint64_t(x) != 0 ? countr_zero(std::uint64_t(x))
                                   : 64 + countr_zero(std::uint64_t(x >> 64));
  else
    return x == 0 ? of_zero : countr_zero(x);
}

namespace detail {

/// It has room for the sum or difference of any two of these, and its unsigned twin for the size of their product.
template <class... T> using exact_for = std::conditional_t<((sizeof(T) <= 4) && ...), long, __int128_t>;

template <class Wide, class T> bool store_exact(Wide exact, T* result) {
  *result = static_cast<T>(exact);
  return Wide(*result) != exact;
}

template <class... T>
concept narrow = ((sizeof(T) <= 8) && ...);

/// A number of up to 128 bits, or a sum or product of two.
struct signed_size {
  bool is_negative, is_vast;
  __uint128_t size;
};

template <class T> signed_size split_sign(T x) { return {x < 0, false, x < 0 ? 0 - __uint128_t(x) : __uint128_t(x)}; }

inline signed_size sum_of(signed_size a, signed_size b) {
  if (a.is_negative == b.is_negative) return {a.is_negative, a.size + b.size < a.size, a.size + b.size};
  return a.size < b.size ? signed_size{b.is_negative, false, b.size - a.size}
                         : signed_size{a.is_negative, false, a.size - b.size};
}

template <class T> bool store_signed(signed_size exact, T* result) {
  *result = static_cast<T>(exact.is_negative ? 0 - exact.size : exact.size);
  const signed_size kept = split_sign(*result);
  return exact.is_vast || kept.size != exact.size || (kept.size != 0 && kept.is_negative != exact.is_negative);
}

}  // namespace detail

template <class A, class B, class T> bool builtin_add_overflow(A a, B b, T* result) {
  if constexpr (detail::narrow<A, B, T>)
    return detail::store_exact(detail::exact_for<A, B, T>(a) + b, result);
  else
    return detail::store_signed(detail::sum_of(detail::split_sign(a), detail::split_sign(b)), result);
}

template <class A, class B, class T> bool builtin_sub_overflow(A a, B b, T* result) {
  if constexpr (detail::narrow<A, B, T>)
    return detail::store_exact(detail::exact_for<A, B, T>(a) - b, result);
  else
    return detail::store_signed(detail::sum_of(detail::split_sign(a), {!(b < 0), false, detail::split_sign(b).size}),
                                result);
}

// A product that reaches the sign bit differs from any result too.
template <class A, class B, class T> bool builtin_mul_overflow(A a, B b, T* result) {
  if constexpr (!detail::narrow<A, B, T>) {
    const detail::signed_size x = detail::split_sign(a), y = detail::split_sign(b);
    const bool is_vast = x.size != 0 && y.size > ~__uint128_t{0} / x.size;
    return detail::store_signed({x.is_negative != y.is_negative, is_vast, x.size * y.size}, result);
  }
  using wide = detail::exact_for<A, B, T>;
  using bits = std::conditional_t<sizeof(wide) == 8, unsigned long, __uint128_t>;
  const auto product = wide(bits(a) * bits(b));
  return detail::store_exact(product, result) || (product < 0 && wide(a) > 0 && wide(b) > 0);
}

inline void* builtin_memchr(const void* from, int wanted, std::size_t count) {
  auto* bytes = static_cast<unsigned char*>(const_cast<void*>(from));
  for (int i = 0; i < int(count); ++i)
    if (bytes[i] == static_cast<unsigned char>(wanted)) return bytes + i;
  return nullptr;
}

template <class Vector, class Mask>
[[gnu::always_inline]] inline Vector builtin_shuffle(Vector a, Vector b, Mask mask) {
  constexpr int count = sizeof a / sizeof a[0];
  Vector made{};
  for (int i = 0; i < count; ++i) made[i] = (mask[i] & count ? b : a)[mask[i] & (count - 1)];
  return made;
}

template <class Vector, class Mask> [[gnu::always_inline]] inline Vector builtin_shuffle(Vector a, Mask mask) {
  return builtin_shuffle(a, a, mask);
}

}  // namespace sheen::generator::library
