find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenMP REQUIRED)
find_package(TBB REQUIRED)

if(NOT TARGET sheen_example_kernels)
  add_subdirectory(../examples/kernels kernels)
  include(../examples/programs.cmake)
endif()

add_library(sheen_bench_common INTERFACE)
target_include_directories(sheen_bench_common INTERFACE . "${PROJECT_SOURCE_DIR}/examples")
target_compile_features(sheen_bench_common INTERFACE cxx_std_26)
target_link_libraries(sheen_bench_common INTERFACE benchmark::benchmark sheen_warnings)

add_library(sheen_bench_harness STATIC external/program.cpp harness/chart.cpp harness/registry.cpp harness/report.cpp)
target_link_libraries(sheen_bench_harness PUBLIC sheen_bench_common)
set_target_properties(sheen_bench_harness PROPERTIES UNITY_BUILD ON)
target_compile_options(sheen_bench_harness PRIVATE -O0)

# What is not timed, or only drives a device. Each list is one unit, since its headers take longer than its code. The
# order of the units' names, and of their files, is that of the table.
set(baselines glsl/glsl.cpp external/jobs.cpp glsl/pipelines.cpp glsl/copy.cpp)
set(tuned glsl/tuned_groups.cpp glsl/tuned_algorithms.cpp glsl/tuned_stages.cpp sheen/devices.cpp sheen/groups.cpp
  sheen/programs.cpp)
file(GLOB workloads CONFIGURE_DEPENDS workloads/*.cpp)
add_library(sheen_bench_shared OBJECT ${baselines} ${tuned} ${workloads} glsl/runner.cpp harness/main.cpp)
target_link_libraries(sheen_bench_shared
  PUBLIC sheen_bench_harness sheen_example_kernels sheen_example_programs Vulkan::Vulkan sheen_shaderc PRIVATE CLI11::CLI11)
target_compile_options(sheen_bench_shared PRIVATE -O1)
set_source_files_properties(harness/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(sheen_bench_shared PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(unit baselines tuned workloads)
  set_source_files_properties(${${unit}} PROPERTIES UNITY_GROUP ${unit})
endforeach()

# As a user would compile them: Sheen picks the processor's vector instructions at run time.
add_library(sheen_bench_stages OBJECT
  sheen/elements.cpp sheen/latbol.cpp sheen/sobel.cpp sheen/pipelines.cpp sheen/algorithms.cpp sheen/everyday.cpp)
target_link_libraries(sheen_bench_stages PUBLIC sheen_bench_common sheen::sheen)
target_compile_options(sheen_bench_stages PRIVATE -O2)
sheen_precompile(sheen_bench_stages)

# The baselines that run on the processor are compiled for it. opencl/ and cuda/ are projects of their own.
set(host_baselines openmp/openmp.cpp openmp/tuned.cpp openmp/pipelines.cpp openmp/programs.cpp standard/standard.cpp
  standard/triple_loop.cpp)
# GCC's default, which linking Sheen would take from them.
set_source_files_properties(${host_baselines} PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
function(sheen_add_benchmark name architecture)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:sheen_bench_shared> $<TARGET_OBJECTS:sheen_bench_stages>
    ${host_baselines})
  target_link_libraries(${name} PRIVATE sheen_bench_shared sheen::sheen OpenMP::OpenMP_CXX TBB::tbb)
  target_compile_options(${name} PRIVATE -O3 -march=${architecture})
endfunction()

add_subdirectory(build_cost)
add_subdirectory(isa)
sheen_add_benchmark(sheen_bench native)
target_link_libraries(sheen_bench PRIVATE sheen_bench_build_cost)

set(SHEEN_ISPC_PREFIX "" CACHE PATH "Where the compiler for the ispc baseline is installed, if it is wanted")
if(SHEEN_ISPC_PREFIX)
  add_custom_command(OUTPUT ispc_stages.o DEPENDS ispc/stages.ispc
    COMMAND "${SHEEN_ISPC_PREFIX}/bin/ispc" -O2 --pic --wno-perf "${CMAKE_CURRENT_SOURCE_DIR}/ispc/stages.ispc" -o ispc_stages.o)
  target_sources(sheen_bench PRIVATE ispc/ispc.cpp ispc_stages.o)
endif()

set(SHEEN_OPENBLAS_PREFIX "" CACHE PATH "Where the library for the openblas baseline is installed, if it is wanted")
if(SHEEN_OPENBLAS_PREFIX)
  target_sources(sheen_bench PRIVATE standard/openblas.cpp)
  target_include_directories(sheen_bench SYSTEM PRIVATE "${SHEEN_OPENBLAS_PREFIX}/include")
  target_link_libraries(sheen_bench PRIVATE "${SHEEN_OPENBLAS_PREFIX}/lib/libopenblas.so")
endif()

set(SHEEN_FFTW_PREFIX "" CACHE PATH "Where the library for the fftw baseline is installed, if it is wanted")
if(SHEEN_FFTW_PREFIX)
  target_sources(sheen_bench PRIVATE standard/fftw.cpp)
  target_include_directories(sheen_bench SYSTEM PRIVATE "${SHEEN_FFTW_PREFIX}/include")
  target_link_libraries(sheen_bench PRIVATE "${SHEEN_FFTW_PREFIX}/lib/libfftw3f_omp.so" "${SHEEN_FFTW_PREFIX}/lib/libfftw3f.so")
endif()

# They take minutes to compile, and wait for ./dev bench.
if(NOT SHEEN_SLOW_TESTS)
  set_target_properties(sheen_bench sheen_bench_shared sheen_bench_build_cost sheen_bench_stages PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# For the bundle, which goes to a machine with another processor and no compiler.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  sheen_add_benchmark(sheen_bench_portable x86-64-v3 EXCLUDE_FROM_ALL)
else()
  sheen_add_benchmark(sheen_bench_portable armv8-a EXCLUDE_FROM_ALL)
endif()
# Or lint would read its sources twice.
set_target_properties(sheen_bench_portable PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
install(TARGETS sheen_bench_portable DESTINATION bin COMPONENT bundle EXCLUDE_FROM_ALL)
