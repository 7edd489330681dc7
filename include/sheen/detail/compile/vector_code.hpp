// What is left of a kernel's vector program in the binary.
#pragma once

#include <cstdint>

#include <sheen/detail/compile/compiled_kernel.hpp>

// Unoptimised, vector code is slower than the library's running of the same instructions, and slow to compile.
#if defined(__OPTIMIZE__) && (defined(__x86_64__) || defined(__aarch64__))
#define SHEEN_EXPANDS_VECTORS
#include <sheen/detail/simd/targets.hpp>
#endif

namespace sheen::detail {

template <class T, int Count> struct fixed_list {
  T at[Count + 1];  ///< An array cannot be empty.
};

template <int Count, int Step, class T> consteval fixed_list<T, Count> copy_of(const T* first) {
  fixed_list<T, Count> copy{};
  for (int i = 0; i < Count; ++i) copy.at[i] = first[Step > 0 ? i : Count - 1 - i];
  return copy;
}

template <class Plan> struct [[gnu::visibility("hidden")]] vector_code {
  static constexpr const outcome& made = outcome_of<Plan>;
  static constexpr vector_abi::requirements needs = made.kernel.vectors.needs;
  static constexpr int size = made.kernel.vectors.backwards.size, table_size = made.kernel.vectors.tables.size;
  static constexpr auto instructions = copy_of<size, -1>(made.kernel.vectors.backwards.items);
  static constexpr auto tables = copy_of<table_size == 0 ? 0 : table_size + 3, 1>(made.kernel.vectors.tables.items);
  static constexpr auto remarks = copy_of<made.kernel.vectors.remarks.size, 1>(made.kernel.vectors.remarks.items);
  static constexpr const vector_abi::instruction* code = instructions.at;
};

/// In instructions. Past the first, the host compiler builds only the code for the commonest processors, and past the
/// second none.
inline constexpr int all_targets_limit = 2000, expansion_limit = 20'000;

/// A file may ask for the code of one instruction set alone. A wider one then runs that, and a narrower one interprets.
consteval bool is_built_for([[maybe_unused]] int bits) {
#if defined(SHEEN_ONLY_VECTOR_BITS) && defined(__x86_64__)
  static_assert(SHEEN_ONLY_VECTOR_BITS == 128 || SHEEN_ONLY_VECTOR_BITS == 256,
                "sheen: SHEEN_ONLY_VECTOR_BITS must be 128 or 256");
  return bits == SHEEN_ONLY_VECTOR_BITS;
#else
  return true;
#endif
}

/// Like `describe`, an ordinary function.
template <class Plan, int Delay = 0> vector_abi::program vector_program_of() {
  if constexpr (Delay > 0) {
    return vector_program_of<Plan, Delay - 1>();
  } else {
    using own = vector_code<Plan>;
    vector_abi::program made{
        .needs = own::needs, .code = {own::code, own::size}, .tables = own::tables.at, .remarks = own::remarks.at};
#ifdef SHEEN_EXPANDS_VECTORS
    constexpr bool is_scalar = own::needs.most_lanes == 1, is_small = own::size <= all_targets_limit;
    if constexpr (own::size > 0 && own::size <= expansion_limit) {
#ifdef __x86_64__
      if constexpr (!is_scalar) {
        if constexpr (is_small && own::needs.most_lanes > 8 && is_built_for(512)) {
          if (vector_bits() == 512)
            return made.with(&simd::bits_512::expansion<own, own::needs.lanes_in(64)>::template function<0>, 64);
        }
        if constexpr (is_built_for(256)) {
          if (vector_bits() >= 256)
            return made.with(&simd::bits_256::expansion<own, own::needs.lanes_in(32)>::template function<0>, 32);
        }
      }
      // Subgroups take several of its registers for each value.
      if constexpr (is_scalar || (own::size * own::needs.lanes_in(16) <= 4 * all_targets_limit && is_built_for(128)))
#endif
        return made.with(&simd::bits_128::expansion<own, own::needs.lanes_in(16)>::template function<0>, 16);
    }
#endif
    return made;
  }
}

}  // namespace sheen::detail

#undef SHEEN_EXPANDS_VECTORS
