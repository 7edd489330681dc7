// Finds the faults of workgroup kernels, by interpreting their modules on the host. Stages run as on the CPU back end.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/backend.hpp"

namespace sheen::detail::checked {

/// Takes "checked", or "checked:N" for subgroups of N lanes. Throws `error` with only the cause.
/// `host` has the memory, and runs the stages.
std::shared_ptr<backend> open(std::string_view id, std::shared_ptr<backend> host);

}  // namespace sheen::detail::checked
