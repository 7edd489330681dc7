// Vulkan-Hpp, less the parts that only cost compile time. Structures are filled with designated initialisers.
#pragma once

#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#include <vulkan/vulkan_raii.hpp>

namespace sheen::detail::vulkan {

inline constexpr std::uint32_t api_version = VK_API_VERSION_1_2;

}  // namespace sheen::detail::vulkan
