// A kernel's native form: one loop along the fastest axis, with every fused stage inlined. The CPU back end splits the
// work and deals with borders, by handing this loop a padded copy, so the loop has no edge cases and can be vectorised.
#pragma once

#include <cstddef>
#include <new>

#include <sheen/detail/host_code.hpp>
#include <sheen/detail/operation.hpp>
#include <sheen/detail/vector_targets.hpp>
#include <sheen/generator/compiled_kernel.hpp>

namespace sheen::detail {

// An output never overlaps an argument.
template <class Plan, int Rank> [[gnu::always_inline]] inline void compute_run(void* __restrict output,
                                                                               const host_argument* arguments,
                                                                               const host_position& first, int count) {
  using result = host_code<Plan>::result;
  const auto read = host_code<Plan>::bind(arguments, first);
  // Where failures never return, GCC can vectorise a simple loop with its checks. It does not take those that are the
  // same for every element out of such a loop, but it drops them once they have held before it.
  constexpr generator::report_description report = generator::description_of<Plan, Rank>.report;
  if constexpr (!report.checks.empty() && report.prints.empty()) {
    if (!is_in_kernel() || count <= 0) __builtin_unreachable();
    static_cast<void>(read(0));
  }
  for (std::ptrdiff_t offset = 0; offset < count; ++offset) {
    ::new (static_cast<result*>(output) + offset) result(read(offset));
  }
}

#ifdef SHEEN_CHOOSES_VECTORS

template <class Plan, int Rank>
[[SHEEN_HOT_LOOP, SHEEN_AVX512]] void widest_loop(void* __restrict output, const host_argument* arguments,
                                                  const host_position& first, int count) {
  compute_run<Plan, Rank>(output, arguments, first, count);
}

template <class Plan, int Rank> [[SHEEN_HOT_LOOP, SHEEN_AVX2]] void wide_loop(void* __restrict output,
                                                                              const host_argument* arguments,
                                                                              const host_position& first, int count) {
  compute_run<Plan, Rank>(output, arguments, first, count);
}

// Few processors lack AVX2, so their loop is the one that is quick to compile.
template <class Plan, int Rank>
[[gnu::cold, gnu::optimize("fp-contract=off")]] void narrow_loop(void* output, const host_argument* arguments,
                                                                 const host_position& first, int count) {
  compute_run<Plan, Rank>(output, arguments, first, count);
}

template <class Plan, int Rank>
void host_loop(void* output, const host_argument* arguments, const host_position& first, int count) {
  const int bits = vector_bits();
  (bits == 512   ? widest_loop<Plan, Rank>
   : bits == 256 ? wide_loop<Plan, Rank>
                 : narrow_loop<Plan, Rank>)(output, arguments, first, count);
}

#else

template <class Plan, int Rank> [[SHEEN_HOT_LOOP]] void host_loop(void* __restrict output,
                                                                  const host_argument* arguments,
                                                                  const host_position& first, int count) {
  compute_run<Plan, Rank>(output, arguments, first, count);
}

#endif

}  // namespace sheen::detail
