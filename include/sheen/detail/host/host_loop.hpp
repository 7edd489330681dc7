// The host compiler's build of a kernel's stages: one plain loop along the fastest axis. The run time splits the work,
// and deals with borders by handing this loop a padded copy.
#pragma once

#include <cstddef>
#include <new>

#include <sheen/detail/host/host_code.hpp>

namespace sheen::detail {

// Contraction is off, or one stage's product and the next one's sum would round once when fused and twice when not.
template <class Plan>
[[gnu::cold, gnu::optimize("fp-contract=off")]] void host_loop(void* const* outputs, const host_argument* arguments,
                                                               const host_position& first, int count) {
  using code = host_code<Plan>;
  const auto read = code::bind(arguments, first, outputs);
  const void* earlier[code::stage_count];
  for (std::ptrdiff_t offset = 0; offset < count; ++offset)
    ::new (static_cast<code::result*>(outputs[code::last_output]) + offset) code::result(read(offset, earlier));
}

}  // namespace sheen::detail
