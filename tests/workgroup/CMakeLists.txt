# Workgroup kernels and the combinators, against the host and on the checked device.
sheen_add_test(workgroup_test checked_test.cpp compose_test.cpp launch_test.cpp memory_test.cpp subgroup_test.cpp
  subscripts_test.cpp)
sheen_share_header(workgroup_test)
sheen_test_lanes(workgroup_test */vulkan 4 8)
# As in tests/kernel, Mesa overruns its own stack on loads of 64 bits.
sheen_test_lanes(workgroup_test */vulkan-*large_table* 16)
