if(NOT SHEEN_BUILD_EXAMPLES)
  return()
endif()
find_package(libjpeg-turbo 3 REQUIRED)
find_package(PNG REQUIRED)

sheen_add_test(examples_test
  algorithms_test.cpp autodiff_test.cpp image_codec_test.cpp interop_test.cpp kernels_test.cpp latbol_test.cpp
  pathtracer_test.cpp programs_test.cpp same_bits_test.cpp sobel_test.cpp)
target_link_libraries(examples_test PRIVATE sheen_example_kernels sheen_example_programs sheen_examples_common
  libjpeg-turbo::turbojpeg PNG::PNG)
set_target_properties(examples_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(examples_test sobel latbol scene pathtracer autodiff kernels algorithms mpm sparse groupby interop)
sheen_test_lanes(examples_test example_kernels.*/vulkan 4 16)
sheen_mark_slow(examples_test_16_lanes)
