# Workgroup kernels and the combinators, against the host.
sheen_add_test(workgroup_test launch_test.cpp)
target_compile_options(workgroup_test PRIVATE -O0)
