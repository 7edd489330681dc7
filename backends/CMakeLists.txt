# Shared, so that a program needs none of the headers or libraries that the back ends are built from.
set(runtime "${PROJECT_SOURCE_DIR}/runtime")
file(GLOB host_sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp checked/*.cpp host/*.cpp "${runtime}/*.cpp" "${runtime}/diagnostics/*.cpp"
  "${runtime}/graph/*.cpp" "${runtime}/host/*.cpp" "${runtime}/kernels/*.cpp" "${runtime}/memory/*.cpp" "${runtime}/streams/*.cpp")
list(APPEND host_sources algorithms/fourier_tables.cpp)
file(GLOB checked_sources CONFIGURE_DEPENDS "${runtime}/interpreter/*.cpp")
file(GLOB tool_sources CONFIGURE_DEPENDS "${runtime}/shaders/*.cpp")
file(GLOB vulkan_sources CONFIGURE_DEPENDS vulkan/*.cpp)
list(FILTER vulkan_sources EXCLUDE REGEX "/allocator\\.cpp$")

add_library(sheen SHARED ${host_sources} ${checked_sources} ${tool_sources} ${vulkan_sources} vulkan/allocator.cpp
  algorithms/prebuilt.cpp algorithms/fourier.cpp)
add_library(sheen::sheen ALIAS sheen)

target_include_directories(sheen PRIVATE . ..)
target_link_libraries(sheen
  PUBLIC sheen_generator
  PRIVATE $<BUILD_INTERFACE:sheen_warnings> Vulkan::Vulkan GPUOpen::VulkanMemoryAllocator SPIRV-Tools SPIRV-Tools-opt
          TBB::tbb Threads::Threads nlohmann_json::nlohmann_json)

# Or no function of the library could be inlined into another.
target_compile_options(sheen PRIVATE -fno-semantic-interposition)
target_compile_definitions(sheen PRIVATE SPV_ENABLE_UTILITY_CODE)
# A project around it may do without.
target_compile_options(sheen PRIVATE -fexceptions)
target_compile_options(sheen INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${SHEEN_ROUNDING_FLAGS}>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<BOOL:$<TARGET_PROPERTY:SHEEN_KEEP_MATH_ERRORS>>>>:${SHEEN_VECTORISING_FLAGS}>")
set_target_properties(sheen PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} VISIBILITY_INLINES_HIDDEN ON)

# They stand in for a user's build of the same kernels, whatever this build's type.
set_source_files_properties(algorithms/prebuilt.cpp algorithms/fourier.cpp
  PROPERTIES COMPILE_OPTIONS "-O2;${SHEEN_ROUNDING_FLAGS};${SHEEN_VECTORISING_FLAGS}")

# A program may have its own copy of the allocator, of another version.
set_source_files_properties(vulkan/allocator.cpp PROPERTIES COMPILE_OPTIONS "-fvisibility=hidden")

# Their headers, Vulkan-Hpp above all, take longer to parse than these files take to compile.
set_target_properties(sheen PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${host_sources} PROPERTIES UNITY_GROUP host)
set_source_files_properties(${checked_sources} PROPERTIES UNITY_GROUP checked)
set_source_files_properties(${tool_sources} PROPERTIES UNITY_GROUP tools)
set_source_files_properties(${vulkan_sources} PROPERTIES UNITY_GROUP vulkan)

option(SHEEN_BUILD_MPI "Build sheen::mpi, which runs streams over the ranks of an MPI job" OFF)
if(SHEEN_BUILD_MPI)
  add_subdirectory(mpi)
endif()
