# The generator's phases as ordinary code, under the address and undefined-behaviour sanitizers.
add_executable(generator_test
  constant_evaluation_test.cpp folding_test.cpp front_fuzz_test.cpp front_test.cpp lexer_test.cpp
  literal_test.cpp mutator.cpp outline_test.cpp refusal_test.cpp replay.cpp samples.cpp text_fuzz_test.cpp
  ../support/large_blocks.cpp
  # Last, since it leaves many macros defined.
  preprocessor_test.cpp)
target_link_libraries(generator_test PRIVATE sheen::sheen sheen_warnings SPIRV-Tools GTest::gtest_main)
sheen_sanitize(generator_test)
target_compile_options(generator_test PRIVATE -ffp-contract=off)
set_target_properties(generator_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME generator_test COMMAND generator_test)

# samples.cpp embeds itself. replay.cpp holds the whole generator without reflection, so clang-tidy can read it there.
set_source_files_properties(replay.cpp samples.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(samples.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
