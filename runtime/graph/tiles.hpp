// Runs stages over arrays that a device has no room for: the arrays stay in host memory, and visit it in tiles.
#pragma once

#include "runtime/graph/launching.hpp"

namespace sheen::detail {

/// The arrays need have no elements.
bool exceeds_memory(const backend& device, const stage_call& call);

/// The same, of arrays that have so many bytes.
bool exceeds_memory(const backend& device, std::uint64_t all, std::uint64_t largest);

/// Waits for the results. Throws `error` if even the smallest tile is too large.
array_list launch_in_tiles(backend& device, const stage_call& call);

}  // namespace sheen::detail
