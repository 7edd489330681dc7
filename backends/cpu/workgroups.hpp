#pragma once

#include <cstddef>
#include <optional>

#include <sheen/error.hpp>

#include "cpu/watch.hpp"
#include "runtime/backend.hpp"

namespace sheen::detail::cpu {

/// Runs all the groups of a workgroup kernel, several at once, with `output` as the result. Gives the violation of the
/// lowest group that has one.
std::optional<contract_violation> run_groups(const launch& work, std::byte* output, message_buffer* messages);

}  // namespace sheen::detail::cpu
