# The generator's phases as ordinary code, under the address and undefined-behaviour sanitizers.

# One unit holds the whole generator, for this suite and for lowering_test. It has no reflection, so clang-tidy reads it.
add_library(sanitized_generator OBJECT replay.cpp ../kernel/lowered_kernel.cpp large_blocks.cpp)
target_include_directories(sanitized_generator PRIVATE .. "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/backends")
target_link_libraries(sanitized_generator PUBLIC sheen::sheen sanitized_scanner)
target_sources(sanitized_generator INTERFACE $<TARGET_OBJECTS:sanitized_scanner>)

# Its "object" is the text that the scanner gets from the preprocessor.
add_library(preprocessed_samples OBJECT EXCLUDE_FROM_ALL samples.cpp)
target_include_directories(preprocessed_samples PRIVATE $<TARGET_PROPERTY:sheen_generator,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(preprocessed_samples PRIVATE cxx_std_26)
target_compile_options(preprocessed_samples PRIVATE ${SHEEN_COMPILE_FLAGS} -O0 -E -DSHEEN_SCANNING)
set_target_properties(preprocessed_samples PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(generator_test
  folding_test.cpp front_fuzz_test.cpp front_test.cpp literal_test.cpp mutator.cpp refusal_test.cpp sample_text.cpp
  samples.cpp)
target_compile_definitions(generator_test PRIVATE "SHEEN_PREPROCESSED_SAMPLES=\"$<TARGET_OBJECTS:preprocessed_samples>\"")
add_dependencies(generator_test preprocessed_samples)
target_include_directories(generator_test PRIVATE ..)
target_link_libraries(generator_test PRIVATE sanitized_generator SPIRV-Tools GTest::gtest_main)
add_test(NAME generator_test COMMAND generator_test)
sheen_mark_slow(generator_test)

foreach(target sanitized_generator generator_test)
  sheen_sanitize(${target})
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()

# Only the compiler runs the generator there.
set_source_files_properties(samples.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-sanitize=all;-UNDEBUG")
