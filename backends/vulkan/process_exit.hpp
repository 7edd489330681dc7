// Drivers and layers tear themselves down while the process exits, in an order that has nothing to do with when a
// program's static devices and arrays are destroyed. So devices are drained first, and then left to the system.
#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace sheen::detail::vulkan {

/// To be called when a device has been opened, which is when its driver and layers register their own clean-up.
void drain_at_exit(const std::shared_ptr<backend>& device);

/// If so, Vulkan objects must not be destroyed.
bool exiting();

/// Is greater in a forked child than it was in the parent.
unsigned fork_count();

}  // namespace sheen::detail::vulkan
