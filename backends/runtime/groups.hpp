// How many groups a workgroup kernel is launched with.
#pragma once

#include <sheen/detail/operation.hpp>
#include <sheen/detail/shape.hpp>

#include "runtime/step_state.hpp"

namespace sheen::detail {

/// What `groups` gave, or else enough for a thread to each element of the result.
host_position count_groups(const operation& kernel, const step_state& state, const shape& input, const shape& result);

}  // namespace sheen::detail
