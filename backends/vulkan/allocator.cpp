#define VMA_IMPLEMENTATION
#include "vulkan/allocator.hpp"
