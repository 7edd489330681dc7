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

add_library(sheen_bench_harness STATIC external/program.cpp harness/chart.cpp harness/registry.cpp harness/report.cpp)
target_link_libraries(sheen_bench_harness PUBLIC sheen_bench_common)
set_target_properties(sheen_bench_harness PROPERTIES UNITY_BUILD ON)
target_compile_options(sheen_bench_harness PRIVATE -O0)

# What is not timed, or only drives a device. The order of files is that of the table.
add_library(sheen_bench_shared OBJECT
  glsl/glsl.cpp glsl/runner.cpp glsl/tuned.cpp glsl/tuned_algorithms.cpp glsl/tuned_stages.cpp
  harness/main.cpp sheen/devices.cpp sheen/groups.cpp
  workloads/algorithm_workloads.cpp workloads/group_workloads.cpp workloads/workloads.cpp
  external/jobs.cpp glsl/pipelines.cpp glsl/copy.cpp workloads/pipeline_workloads.cpp)
target_link_libraries(sheen_bench_shared
  PUBLIC sheen_bench_harness sheen_example_kernels Vulkan::Vulkan sheen_shaderc PRIVATE CLI11::CLI11)
target_compile_options(sheen_bench_shared PRIVATE -O1)
set_source_files_properties(harness/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(sheen_bench_shared PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(
  glsl/glsl.cpp external/jobs.cpp glsl/pipelines.cpp glsl/copy.cpp workloads/pipeline_workloads.cpp
  PROPERTIES UNITY_GROUP small)

# As a user would compile them: Sheen picks the processor's vector instructions at run time.
add_library(sheen_bench_stages OBJECT
  sheen/elements.cpp sheen/latbol.cpp sheen/sobel.cpp sheen/pipelines.cpp sheen/algorithms.cpp)
target_link_libraries(sheen_bench_stages PUBLIC sheen_bench_common sheen::sheen)
target_compile_options(sheen_bench_stages PRIVATE -O3)
sheen_device_headers(sheen_bench_stages workloads/option_pricing.hpp ../examples/sobel/edges.hpp
                     ../examples/algorithms/power_iteration.hpp
                     ../examples/latbol/lattice.hpp ../examples/latbol/stages.hpp)

# The baselines that run on the processor are compiled for it. opencl/ and cuda/ are projects of their own.
function(sheen_add_benchmark name architecture)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:sheen_bench_shared> $<TARGET_OBJECTS:sheen_bench_stages>
    openmp/openmp.cpp openmp/tuned.cpp openmp/pipelines.cpp standard/standard.cpp)
  target_link_libraries(${name} PRIVATE sheen_bench_shared sheen::sheen OpenMP::OpenMP_CXX TBB::tbb)
  target_compile_options(${name} PRIVATE -O3 -march=${architecture})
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
