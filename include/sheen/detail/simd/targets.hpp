// The instruction sets for which vector programs are compiled, whatever the user's flags. The run time chooses among
// them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sheen/detail/simd/one_lane.hpp>
#include <sheen/detail/simd/patterns.hpp>

#ifdef __aarch64__
#include <arm_neon.h>
#endif

namespace sheen::detail::simd {

/// Calls `each` with the place of each instruction that lies directly in a region.
consteval void for_members(const vector_abi::instruction* code, int opener, auto each) {
  for (int at = opener + 1, end = opener + code[opener].to; at < end;
       at += code[at].code >= opcode::block ? code[at].to + 1 : 1)
    each(at);
}

template <int Count> struct place_list {
  int at[Count + 1];
  [[nodiscard]] constexpr const int* begin() const { return at; }
  [[nodiscard]] constexpr const int* end() const { return at + Count; }
};

template <class Program, int Opener> [[gnu::visibility("hidden")]] inline constexpr auto members = [] consteval {
  constexpr int count = [] consteval {
    int found = 0;
    for_members(Program::code, Opener, [&](int /*at*/) { ++found; });
    return found;
  }();
  place_list<count> made{};
  for_members(Program::code, Opener, [&, next = 0](int at) mutable { made.at[next++] = at; });
  return made;
}();

}  // namespace sheen::detail::simd

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpsabi"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wframe-larger-than="
#pragma GCC diagnostic ignored "-Wstack-usage="

// Until it is inlined, a region has its slots in memory, where these passes take long and find nothing.
#define SHEEN_LEFT_FOR_LATER                                                                                \
  gnu::optimize("no-tree-fre", "no-tree-dse", "no-tree-pta", "no-tree-sra", "no-tree-vrp", "no-ipa-modref", \
                "no-ipa-pure-const")
#define SHEEN_INLINE [[gnu::always_inline]] inline

#define SHEEN_TARGET bits_128
#define SHEEN_VECTOR_SIZE 16
#if defined(__x86_64__) && !defined(__SSSE3__)
#define SHEEN_SHUFFLES_BYTES false
#else
#define SHEEN_SHUFFLES_BYTES true
#endif
#include <sheen/detail/simd/target.inc>

#ifdef __x86_64__

#pragma GCC push_options
#pragma GCC target("avx2,fma,bmi,bmi2,popcnt")
#define SHEEN_TARGET bits_256
#define SHEEN_VECTOR_SIZE 32
#define SHEEN_SHUFFLES_BYTES true
#include <sheen/detail/simd/target.inc>

#pragma GCC target("avx512f,avx512bw,avx512dq,avx512vl,prefer-vector-width=512")
#define SHEEN_TARGET bits_512
#define SHEEN_VECTOR_SIZE 64
#define SHEEN_SHUFFLES_BYTES true
#include <sheen/detail/simd/target.inc>
#pragma GCC pop_options

#endif

#undef SHEEN_INLINE
#undef SHEEN_LEFT_FOR_LATER
#pragma GCC diagnostic pop
