# The library's dependencies, then those that only its tests and benchmarks have.
find_package(SPIRV-Headers REQUIRED)
if(SHEEN_BUILD_RUNTIME OR SHEEN_BUILD_INSPECTOR)
  find_package(SPIRV-Tools REQUIRED)
endif()
if(NOT SHEEN_BUILD_RUNTIME)
  return()
endif()

find_package(Threads REQUIRED)
find_package(Vulkan 1.4.329 REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# Not every distribution of these two has a CMake package.
find_path(SHEEN_ALLOCATOR_INCLUDE_DIR vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)
if(NOT TARGET GPUOpen::VulkanMemoryAllocator)
  add_library(GPUOpen::VulkanMemoryAllocator INTERFACE IMPORTED)
  target_include_directories(GPUOpen::VulkanMemoryAllocator INTERFACE "${SHEEN_ALLOCATOR_INCLUDE_DIR}")
endif()

if(SHEEN_BUILD_TESTS OR SHEEN_BUILD_BENCHMARKS)
  find_path(SHEEN_SHADERC_INCLUDE_DIR shaderc/shaderc.hpp REQUIRED)
  find_library(SHEEN_SHADERC_LIBRARY NAMES shaderc_shared shaderc REQUIRED)
  add_library(sheen_shaderc INTERFACE IMPORTED)
  target_include_directories(sheen_shaderc INTERFACE "${SHEEN_SHADERC_INCLUDE_DIR}")
  target_link_libraries(sheen_shaderc INTERFACE "${SHEEN_SHADERC_LIBRARY}")
endif()

if(SHEEN_BUILD_TESTS)
  find_package(GTest CONFIG REQUIRED)
endif()
