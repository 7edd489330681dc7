cmake_minimum_required(VERSION 3.25)
project(sheen VERSION 0.1.0 DESCRIPTION "Plain C++ functions as GPU pipelines" LANGUAGES CXX)

include(CMakeDependentOption)
option(SHEEN_BUILD_RUNTIME "Build the library that runs chains, which needs Vulkan" ON)
option(SHEEN_BUILD_INSPECTOR "Build sheen-inspect, for sheen_validate and sheen_export" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(SHEEN_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} SHEEN_BUILD_RUNTIME OFF)
cmake_dependent_option(SHEEN_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL} SHEEN_BUILD_RUNTIME OFF)
cmake_dependent_option(SHEEN_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL} SHEEN_BUILD_RUNTIME OFF)
option(SHEEN_SLOW_TESTS "Also build and run the tests that take minutes" OFF)

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/functions.cmake)

# Nothing here is a module, and scanning for them would preprocess every file twice.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

add_library(sheen_warnings INTERFACE)
target_compile_options(sheen_warnings INTERFACE -Wall -Wextra $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)

# GCC then collects garbage at 1.5 GB instead of 0.25 GB, which saves about 6% of the time of a file with kernels.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(--param=ggc-min-heapsize=750000)
endif()

# The link gives generator/ the name that it has once installed.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/sheen")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/generator" "${PROJECT_BINARY_DIR}/include/sheen/generator" SYMBOLIC)

add_subdirectory(tools/scan)

add_library(sheen_generator INTERFACE)
add_library(sheen::generator ALIAS sheen_generator)
target_include_directories(sheen_generator INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(sheen_generator INTERFACE SPIRV-Headers::SPIRV-Headers)
target_compile_features(sheen_generator INTERFACE cxx_std_26)
target_compile_options(sheen_generator INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${SHEEN_COMPILE_FLAGS}>")
# GCC then runs the scanner in place of its own cc1plus.
set(scanner_folder "${CMAKE_INSTALL_LIBEXECDIR}/sheen")
cmake_path(ABSOLUTE_PATH scanner_folder BASE_DIRECTORY "$<INSTALL_PREFIX>" OUTPUT_VARIABLE installed_scanner)
target_compile_options(sheen_generator INTERFACE
  "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-B$<TARGET_FILE_DIR:sheen_scanner>/>>"
  "$<INSTALL_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-B${installed_scanner}/>>")
add_dependencies(sheen_generator sheen_scanner)
target_link_options(sheen_generator INTERFACE ${SHEEN_LINK_FLAGS})

if(SHEEN_BUILD_RUNTIME)
  add_subdirectory(backends)
endif()
if(SHEEN_BUILD_INSPECTOR)
  add_subdirectory(tools/inspect)
endif()
include(cmake/install.cmake)

if(SHEEN_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(SHEEN_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(SHEEN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
