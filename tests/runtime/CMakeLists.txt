# The library without the generator: arrays, devices, and the Vulkan back end with shaders written in GLSL.
sheen_add_test(backend_test
  array_test.cpp cache_test.cpp device_test.cpp edit_test.cpp glsl_kernel.cpp lifetime_test.cpp module_test.cpp
  reuse_test.cpp trace_test.cpp vulkan_test.cpp)
target_link_libraries(backend_test PRIVATE sheen_shaderc SPIRV-Tools nlohmann_json::nlohmann_json)
set_target_properties(backend_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
