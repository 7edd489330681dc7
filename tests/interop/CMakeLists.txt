if(NOT SHEEN_BUILD_EXAMPLES)
  return()
endif()

# An application's device, shaders as steps, and faults. The headers hold most of it, so that Sheen is parsed once.
sheen_add_test(interop_test interop_test.cpp)
target_link_libraries(interop_test PRIVATE sheen_example_engine sheen_shaderc)
sheen_share_header(interop_test)
# Below -O3, GCC 16 wrongly gives this warning for every std::generator.
target_compile_options(interop_test PRIVATE -Wno-mismatched-new-delete)
