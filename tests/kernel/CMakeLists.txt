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
target_compile_options(kernel_test PRIVATE -O0)
