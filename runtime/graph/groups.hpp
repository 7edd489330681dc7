// How many groups a workgroup kernel is launched with.
#pragma once

#include <cstddef>
#include <span>

#include <sheen/detail/runtime/operation.hpp>
#include <sheen/detail/runtime/pass_launch.hpp>

#include "runtime/graph/step_state.hpp"

namespace sheen::detail {

/// What `groups` gave, or else enough for a thread to each element of the largest output. Throws `error` if those could
/// leave out some of the `most_read` elements of the largest array that the kernel works through.
host_position count_groups(const operation& kernel, const step_state& state, const shape& input,
                           std::span<const pass_result> outputs, std::size_t most_read);

}  // namespace sheen::detail
