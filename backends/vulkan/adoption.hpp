// What Sheen may use of a logical device that an application has made.
#pragma once

#include <sheen/vulkan.hpp>

#include "vulkan/adapter.hpp"

namespace sheen::detail::vulkan {

/// The application's adapter, with its one queue and only what it has enabled. Throws an `error` that holds the cause
/// alone.
adapter adopted_adapter(const instance& vulkan, const sheen::vulkan::context& given);

}  // namespace sheen::detail::vulkan
