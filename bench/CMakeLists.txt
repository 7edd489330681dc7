find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenMP REQUIRED)
find_package(TBB REQUIRED)

if(NOT TARGET sheen_example_kernels)
  add_subdirectory(../examples/kernels kernels)
endif()

add_library(sheen_bench_common INTERFACE)
target_include_directories(sheen_bench_common INTERFACE . "${PROJECT_SOURCE_DIR}/examples")
target_compile_features(sheen_bench_common INTERFACE cxx_std_26)
target_link_libraries(sheen_bench_common INTERFACE benchmark::benchmark sheen_warnings)

add_library(sheen_bench_harness STATIC harness/registry.cpp harness/report.cpp)
target_link_libraries(sheen_bench_harness PUBLIC sheen_bench_common)
set_source_files_properties(harness/main.cpp harness/report.cpp PROPERTIES COMPILE_OPTIONS -O0)

# What is not timed, or only drives a device.
add_library(sheen_bench_shared OBJECT
  glsl/glsl.cpp glsl/runner.cpp glsl/tuned.cpp glsl/tuned_algorithms.cpp glsl/tuned_stages.cpp
  harness/main.cpp sheen/groups.cpp
  workloads/algorithm_workloads.cpp workloads/group_workloads.cpp workloads/workloads.cpp)
target_link_libraries(sheen_bench_shared
  PUBLIC sheen_bench_harness sheen_example_kernels Vulkan::Vulkan sheen_shaderc PRIVATE CLI11::CLI11)
target_compile_options(sheen_bench_shared PRIVATE -O1)

# The implementations that run on the processor, all with the same flags. The order of files is that of the table.
function(sheen_add_benchmark name architecture)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:sheen_bench_shared>
    openmp/openmp.cpp openmp/tuned.cpp sheen/devices.cpp sheen/elements.cpp sheen/latbol.cpp sheen/sobel.cpp
    standard/standard.cpp sheen/algorithms.cpp)
  target_link_libraries(${name} PRIVATE sheen_bench_shared sheen::sheen OpenMP::OpenMP_CXX TBB::tbb)
  target_compile_options(${name} PRIVATE -O3 -march=${architecture})
  sheen_device_headers(${name} workloads/option_pricing.hpp ../examples/sobel/edges.hpp
                       ../examples/algorithms/power_iteration.hpp
                       ../examples/latbol/lattice.hpp ../examples/latbol/stages.hpp)
endfunction()

add_subdirectory(build_cost)
sheen_add_benchmark(sheen_bench native)
target_link_libraries(sheen_bench PRIVATE sheen_bench_build_cost)

# For the bundle, which goes to a machine with another processor and no compiler.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  sheen_add_benchmark(sheen_bench_portable x86-64-v3 EXCLUDE_FROM_ALL)
else()
  sheen_add_benchmark(sheen_bench_portable armv8-a EXCLUDE_FROM_ALL)
endif()
install(TARGETS sheen_bench_portable DESTINATION bin COMPONENT bundle EXCLUDE_FROM_ALL)
