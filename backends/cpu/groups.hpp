// Shares the groups of a workgroup kernel among the threads.
#pragma once

#include <optional>

#include <sheen/error.hpp>

#include "runtime/launch.hpp"

namespace sheen::detail::cpu {

std::optional<contract_violation> run_groups(const launch& work);

}  // namespace sheen::detail::cpu
