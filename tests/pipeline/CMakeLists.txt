# Chains through the public API, with generated kernels, on every back end and memory model.
sheen_add_test(pipeline_test chain_test.cpp fusion_test.cpp gpu_forms_test.cpp outputs_test.cpp passes_test.cpp
  separable_test.cpp verify_test.cpp window_test.cpp)
target_link_libraries(pipeline_test PRIVATE SPIRV-Tools)
set_source_files_properties(gpu_forms_test.cpp PROPERTIES COMPILE_OPTIONS -O0)

# As users build it: vectorised, and free to contract wherever the processor can.
set_source_files_properties(fusion_test.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
target_compile_options(pipeline_test PRIVATE -O2)

# The CPU back end's loops for narrower vectors than the processor has.
foreach(bits 128 256 wide)
  add_test(NAME pipeline_test_${bits}_bits COMMAND pipeline_test --gtest_filter=*cpu*:a_repeat.*)
  set_tests_properties(pipeline_test_${bits}_bits PROPERTIES ENVIRONMENT SHEEN_VECTOR_BITS=${bits})
endforeach()
set_tests_properties(pipeline_test_wide_bits PROPERTIES
  PASS_REGULAR_EXPRESSION "SHEEN_VECTOR_BITS must be 128, 256 or 512, not 'wide'")

# Never built with the rest, since it must not compile.
add_library(misuse OBJECT EXCLUDE_FROM_ALL misuse.cpp)
target_link_libraries(misuse PRIVATE sheen::sheen)
add_test(NAME misuse_test COMMAND "${CMAKE_COMMAND}" "-DBUILD=${PROJECT_BINARY_DIR}" -DTARGET=misuse
  "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp" -P "${CMAKE_CURRENT_SOURCE_DIR}/expect_errors.cmake")
set_tests_properties(misuse_test PROPERTIES RESOURCE_LOCK build_folder)
