#pragma once

#include <cstddef>
#include <optional>

#include <sheen/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/host/watch.hpp"

namespace sheen::detail::host {

/// Runs all the groups of a workgroup kernel, several at once. Gives the violation of the
/// lowest group that has one.
std::optional<contract_violation> run_groups(const launch& work, message_buffer* messages);

}  // namespace sheen::detail::host
