# The lowering as ordinary code, under the address and undefined-behaviour sanitizers.
add_executable(lowering_test lowered_kernel.cpp lowering_test.cpp)
target_link_libraries(lowering_test PRIVATE sheen_warnings sheen_test_main)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(lowering_test PRIVATE ${sanitizers} -O0 -g1)
target_link_options(lowering_test PRIVATE ${sanitizers})
add_test(NAME lowering_test COMMAND lowering_test)

# Stages as a user writes them: what their modules hold, and what they compute.
sheen_add_test(kernel_test module_test.cpp results_test.cpp)
target_link_libraries(kernel_test PRIVATE SPIRV-Tools)
sheen_share_header(kernel_test)

# Lavapipe then has subgroups of 4 and of 16 lanes, in place of its usual 8. With 16, the compiler of Mesa 26.2 overruns
# its own stack (in lp_build_pack) on the kernels whose inputs hold 64-bit values.
add_test(NAME kernel_test_4_lanes COMMAND kernel_test --gtest_filter=results.*)
add_test(NAME kernel_test_16_lanes COMMAND kernel_test --gtest_filter=results.*-*.bits_of_64*:*.doubles*:*.structs*)
set_tests_properties(kernel_test_4_lanes PROPERTIES ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=128)
set_tests_properties(kernel_test_16_lanes PROPERTIES ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=512)
