// How many groups a workgroup kernel is launched with.
#pragma once

#include <cstddef>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/shape.hpp>

#include "runtime/step_state.hpp"

namespace sheen::detail {

/// What `groups` gave, or else enough for a thread to each element of the result. Throws `error` if those could leave
/// out some of the `most_read` elements of the largest array that the kernel works through.
host_position count_groups(const operation& kernel, const step_state& state, const shape& input, const shape& result,
                           std::size_t most_read);

}  // namespace sheen::detail
