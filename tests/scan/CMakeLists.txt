# The scanner's phases under the address and undefined-behaviour sanitizers. The generator's tests use them too.
add_library(sanitized_scanner OBJECT ${SHEEN_SCAN_PHASES})
target_include_directories(sanitized_scanner PUBLIC "${PROJECT_SOURCE_DIR}/tools" "${PROJECT_BINARY_DIR}/include")
target_compile_features(sanitized_scanner PUBLIC cxx_std_26)
target_compile_definitions(sanitized_scanner INTERFACE "SHEEN_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
target_link_libraries(sanitized_scanner PUBLIC sheen_warnings)
sheen_sanitize(sanitized_scanner)
target_compile_options(sanitized_scanner PRIVATE -O1 --param=asan-use-after-return=0)

add_executable(scan_test columns_test.cpp command_test.cpp fuzz_test.cpp headers_test.cpp lexer_test.cpp messages_test.cpp
                         outline_test.cpp reflected_members.cpp ../generator/large_blocks.cpp ../generator/mutator.cpp)
target_include_directories(scan_test PRIVATE ..)
target_link_libraries(scan_test PRIVATE sanitized_scanner GTest::gtest_main)
sheen_sanitize(scan_test)
set_target_properties(sanitized_scanner scan_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME scan_test COMMAND scan_test)

set(SHEEN_SCAN_OPTIONS "" CACHE STRING "Options such as -include FILE, to test the scanner on other headers too")
separate_arguments(options UNIX_COMMAND "${SHEEN_SCAN_OPTIONS}")
target_compile_definitions(scan_test PRIVATE "SHEEN_SCAN_OPTIONS=\"${SHEEN_SCAN_OPTIONS}\"")
set_source_files_properties(reflected_members.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${SHEEN_COMPILE_FLAGS};-fno-sanitize=all;${options}")
