#pragma once

#include <optional>

#include <sheen/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/host/watch.hpp"

namespace sheen::detail::host {

/// Computes a launch of fused stages on all threads, and gives the violation of the lowest element that has one.
std::optional<contract_violation> run_stages(const launch& work, message_buffer* messages);

}  // namespace sheen::detail::host
