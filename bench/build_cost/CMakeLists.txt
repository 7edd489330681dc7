find_package(Eigen3 REQUIRED)
find_package(glm REQUIRED)

add_executable(sheen_measure measure.cpp)
target_link_libraries(sheen_measure PRIVATE sheen_warnings)

add_library(sheen_bench_build_cost OBJECT build_cost.cpp sources.cpp)
target_link_libraries(sheen_bench_build_cost PRIVATE sheen_bench_common)
target_include_directories(sheen_bench_build_cost PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/..")
add_dependencies(sheen_bench_build_cost sheen_measure sheen_scanner)

# The benchmark runs the compiler itself, with the flags that the library gives a user's target.
separate_arguments(words UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
list(PREPEND words "${CMAKE_CXX_COMPILER}" -std=c++26 ${SHEEN_COMPILE_FLAGS})
list(JOIN words ")\", R\"(" words)
set(includes "$<JOIN:$<TARGET_PROPERTY:sheen_generator,INTERFACE_INCLUDE_DIRECTORIES>,)\"$<COMMA> R\"(-I>")
set(libraries "$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>"
              "$<TARGET_PROPERTY:glm::glm-header-only,INTERFACE_INCLUDE_DIRECTORIES>")
set(libraries "$<JOIN:${libraries},)\"$<COMMA> R\"(-idirafter>")
file(GENERATE OUTPUT settings.hpp CONTENT "#pragma once
namespace bench {
inline constexpr const char* compile_command[] = {R\"(${words})\", R\"(-I${includes})\", R\"(-idirafter${libraries})\"};
inline constexpr const char* scanner_option = R\"(-B$<TARGET_FILE_DIR:sheen_scanner>/)\";
inline constexpr const char* measure_program = R\"($<TARGET_FILE:sheen_measure>)\";
inline constexpr const char* source_folder = R\"(${CMAKE_CURRENT_SOURCE_DIR})\";
inline constexpr const char* scratch_folder = R\"(${CMAKE_CURRENT_BINARY_DIR})\";
}
")
