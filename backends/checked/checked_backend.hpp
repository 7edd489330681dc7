// Finds the faults of workgroup kernels, by interpreting their modules on the host. Stages run as on the CPU back end.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/backend.hpp"

namespace sheen::detail::checked {

/// Takes "checked", or "checked:N" for subgroups of N lanes. Throws `error` with only the cause.
std::shared_ptr<backend> open(std::string_view id);

}  // namespace sheen::detail::checked
