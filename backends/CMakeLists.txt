# Shared, so that a program needs none of the headers or libraries that the back ends are built from.
set(host_sources
  runtime/device.cpp runtime/element_numbers.cpp runtime/evaluator.cpp runtime/host_memory.cpp runtime/recipe.cpp
  runtime/shape.cpp runtime/stream.cpp runtime/untyped_array.cpp runtime/verification.cpp
  cpu/cpu_backend.cpp cpu/neighbourhood.cpp cpu/sweep.cpp cpu/workgroups.cpp
  runtime/argument_block.cpp runtime/groups.cpp runtime/launching.cpp runtime/pass_launch.cpp
  runtime/messages.cpp runtime/report.cpp runtime/verdict.cpp cpu/stages.cpp cpu/watch.cpp)
set(checked_sources
  checked/checked_backend.cpp checked/declarations.cpp checked/decoder.cpp checked/findings.cpp checked/history.cpp
  checked/interpreter.cpp checked/memory.cpp checked/ordering.cpp)
set(vulkan_sources
  vulkan/adapter.cpp vulkan/dispatches.cpp vulkan/gate.cpp vulkan/lavapipe.cpp vulkan/memory.cpp vulkan/module.cpp
  vulkan/pipelines.cpp vulkan/process_exit.cpp vulkan/queues.cpp vulkan/reports.cpp vulkan/timeline.cpp
  vulkan/vulkan_backend.cpp)

add_library(sheen SHARED ${host_sources} ${checked_sources} ${vulkan_sources} vulkan/allocator.cpp)
add_library(sheen::sheen ALIAS sheen)

target_include_directories(sheen PRIVATE .)
target_link_libraries(sheen
  PUBLIC sheen_generator
  PRIVATE $<BUILD_INTERFACE:sheen_warnings> Vulkan::Vulkan GPUOpen::VulkanMemoryAllocator SPIRV-Tools TBB::tbb
          Threads::Threads)

# A stage that may set errno or trap cannot be vectorised, and on a device it does neither. No result changes.
target_compile_options(sheen INTERFACE
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<BOOL:$<TARGET_PROPERTY:SHEEN_KEEP_MATH_ERRORS>>>>:-fno-math-errno;-fno-trapping-math>")
set_target_properties(sheen PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} VISIBILITY_INLINES_HIDDEN ON)

# A program may have its own copy of the allocator, of another version.
set_source_files_properties(vulkan/allocator.cpp PROPERTIES COMPILE_OPTIONS "-fvisibility=hidden")

# Their headers, Vulkan-Hpp above all, take longer to parse than these files take to compile.
set_target_properties(sheen PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${host_sources} PROPERTIES UNITY_GROUP host)
set_source_files_properties(${checked_sources} PROPERTIES UNITY_GROUP checked)
set_source_files_properties(${vulkan_sources} PROPERTIES UNITY_GROUP vulkan)
