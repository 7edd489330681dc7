# The generator's phases as ordinary code, under the address and undefined-behaviour sanitizers.

# One unit holds the whole generator, for this suite and for lowering_test. It has no reflection, so clang-tidy reads it.
add_library(sanitized_generator OBJECT replay.cpp ../kernel/lowered_kernel.cpp large_blocks.cpp)
target_include_directories(sanitized_generator PRIVATE .. "${PROJECT_SOURCE_DIR}/backends")
target_link_libraries(sanitized_generator PUBLIC sheen::sheen sheen_warnings)

add_executable(generator_test
  constant_evaluation_test.cpp folding_test.cpp front_fuzz_test.cpp front_test.cpp lexer_test.cpp literal_test.cpp
  mutator.cpp outline_test.cpp refusal_test.cpp samples.cpp text_fuzz_test.cpp
  # Last, since it leaves many macros defined.
  preprocessor_test.cpp)
target_link_libraries(generator_test PRIVATE sanitized_generator SPIRV-Tools GTest::gtest_main)
add_test(NAME generator_test COMMAND generator_test)

foreach(target sanitized_generator generator_test)
  sheen_sanitize(${target})
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()

# It embeds itself.
set_source_files_properties(samples.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-sanitize=all)
