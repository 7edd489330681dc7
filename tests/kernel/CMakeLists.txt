# The lowering as ordinary code, under the address and undefined-behaviour sanitizers.
add_executable(lowering_test lowering_test.cpp)
target_link_libraries(lowering_test PRIVATE sanitized_generator sheen_test_main)
sheen_sanitize(lowering_test)
add_test(NAME lowering_test COMMAND lowering_test)

# Stages as a user writes them: what their modules hold, and what they compute.
sheen_add_test(kernel_test module_test.cpp results_test.cpp)
target_link_libraries(kernel_test PRIVATE SPIRV-Tools)
sheen_share_header(kernel_test)
sheen_test_lanes(kernel_test results.* 4)
# With 16, the compiler of Mesa 26.2 overruns its own stack (in lp_build_pack) on kernels whose inputs hold 64-bit values.
sheen_test_lanes(kernel_test results.*-*.bits_of_64*:*.doubles*:*.structs* 16)
