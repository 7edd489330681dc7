// Lets a loop over a large array compute while memory is on its way.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __x86_64__
#include <emmintrin.h>
#else
#include <cstring>
#endif

namespace sheen::detail::cpu {

inline constexpr std::size_t cache_line = 64;

/// Asks for bytes that need not exist. More than about 2 KiB at once would wait for the first to arrive.
inline void prefetch(const void* base, std::size_t offset, std::size_t size) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(base) + offset;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go past its array.
  for (std::size_t at = 0; at < size; at += cache_line) __builtin_prefetch(reinterpret_cast<const void*>(first + at));
}

#ifdef __x86_64__

/// Copies whole, aligned cache lines without reading those that it replaces.
inline void copy_past_cache(std::byte* to, const std::byte* from, std::size_t size) {
#pragma GCC unroll 4
  for (std::size_t at = 0; at < size; at += sizeof(__m128i))
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + at), _mm_load_si128(reinterpret_cast<const __m128i*>(from + at)));
}

/// Other threads may see such copies only after this.
inline void finish_copies_past_cache() { _mm_sfence(); }

#else

inline void copy_past_cache(std::byte* to, const std::byte* from, std::size_t size) { std::memcpy(to, from, size); }
inline void finish_copies_past_cache() {}

#endif

}  // namespace sheen::detail::cpu
