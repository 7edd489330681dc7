// A kernel's native form: one loop along the fastest axis, with every fused stage inlined. The run time splits the
// work and deals with borders, by handing this loop a padded copy, so the loop has no edge cases and can be vectorised.
#pragma once

#include <cstddef>
#include <new>

#include <sheen/detail/host/host_code.hpp>
#include <sheen/detail/host/vector_targets.hpp>

namespace sheen::detail {

// An output never overlaps an argument or another output.
template <class Plan, bool HasChecks>
[[gnu::always_inline]] inline void compute_run(void* __restrict last_output, void* const* outputs,
                                               const host_argument* arguments, const host_position& first, int count) {
  using code = host_code<Plan>;
  const auto read = code::bind(arguments, first, outputs);
  const void* earlier[code::stage_count];
  // Where failures never return, GCC can vectorise a simple loop with its checks. It does not take those that are the
  // same for every element out of such a loop, but it drops them once they have held before it.
  if constexpr (HasChecks) {
    if (!is_in_kernel() || count <= 0) __builtin_unreachable();
    static_cast<void>(read(0, earlier));
  }
  for (std::ptrdiff_t offset = 0; offset < count; ++offset) {
    ::new (static_cast<code::result*>(last_output) + offset) code::result(read(offset, earlier));
  }
}

#define SHEEN_LOOP(name, ...)                                                                                         \
  template <class Plan, bool HasChecks> [[__VA_ARGS__]] void name(void* __restrict last_output, void* const* outputs, \
                                                                  const host_argument* arguments,                     \
                                                                  const host_position& first, int count) {            \
    compute_run<Plan, HasChecks>(last_output, outputs, arguments, first, count);                                      \
  }

#ifdef SHEEN_CHOOSES_VECTORS
SHEEN_LOOP(widest_loop, SHEEN_HOT_LOOP, SHEEN_AVX512)
SHEEN_LOOP(wide_loop, SHEEN_HOT_LOOP, SHEEN_AVX2)
// Few processors lack AVX2, so their loop is the one that is quick to compile.
SHEEN_LOOP(plain_loop, gnu::cold, gnu::optimize("fp-contract=off"))
#else
SHEEN_LOOP(plain_loop, SHEEN_HOT_LOOP)
#endif

#undef SHEEN_LOOP

template <class Plan, class Module>
void host_loop(void* const* outputs, const host_argument* arguments, const host_position& first, int count) {
  constexpr bool has_checks = Module::checks_without_printing();
  auto* loop = &plain_loop<Plan, has_checks>;
#ifdef SHEEN_CHOOSES_VECTORS
  if (const int bits = vector_bits(); bits >= 256)
    loop = bits == 512 ? &widest_loop<Plan, has_checks> : &wide_loop<Plan, has_checks>;
#endif
  loop(outputs[host_code<Plan>::last_output], outputs, arguments, first, count);
}

}  // namespace sheen::detail
