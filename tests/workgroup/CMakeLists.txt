# Workgroup kernels and the combinators, against the host and on the checked device.
sheen_add_test(workgroup_test checked_test.cpp compose_test.cpp launch_test.cpp memory_test.cpp subgroup_test.cpp)
sheen_share_header(workgroup_test)

# Lavapipe's subgroups have a lane for each 32 bits of its vectors.
foreach(lanes 4 8 16)
  math(EXPR bits "32 * ${lanes}")
  add_test(NAME workgroup_test_${lanes}_lanes COMMAND workgroup_test --gtest_filter=*/vulkan)
  set_tests_properties(workgroup_test_${lanes}_lanes PROPERTIES ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${bits})
endforeach()
