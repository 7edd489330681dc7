#pragma once

#include <optional>

#include <sheen/error.hpp>

#include "cpu/watch.hpp"
#include "runtime/backend.hpp"

namespace sheen::detail::cpu {

/// Computes a launch of fused stages on all threads, and gives the violation of the lowest element that has one.
std::optional<contract_violation> run_stages(const launch& work, std::byte* output, message_buffer* messages);

}  // namespace sheen::detail::cpu
