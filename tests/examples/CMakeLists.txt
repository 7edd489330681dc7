if(NOT SHEEN_BUILD_EXAMPLES)
  return()
endif()
find_package(libjpeg-turbo 3 REQUIRED)
find_package(PNG REQUIRED)

sheen_add_test(examples_test
  autodiff_test.cpp image_codec_test.cpp latbol_test.cpp pathtracer_test.cpp sobel_test.cpp)
target_link_libraries(examples_test PRIVATE sheen_examples_common libjpeg-turbo::turbojpeg PNG::PNG)
add_dependencies(examples_test sobel latbol scene pathtracer autodiff)
