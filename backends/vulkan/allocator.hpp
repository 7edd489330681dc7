// Vulkan Memory Allocator, set to take its functions from `entry_point()` like the rest.
#pragma once

#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 1
#define VMA_VULKAN_VERSION 1002000
#define VMA_STATS_STRING_ENABLED 0
#include <vk_mem_alloc.h>
