# Sheen as another project meets it. Each test is a function of the script.
function(add_build_test name)
  add_test(NAME build_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/build_test.sh" ${name} "${PROJECT_BINARY_DIR}")
  set_tests_properties(build_${name} PROPERTIES ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};CMAKE=${CMAKE_COMMAND};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endfunction()

add_build_test(installed_package)
add_build_test(command_line_macros)
add_build_test(as_subdirectory)
add_build_test(unsuitable_compiler)
add_build_test(unity_build)
add_build_test(generator_alone)
if(SHEEN_BUILD_MPI)
  add_build_test(mpi_component)
endif()
if(SHEEN_BUILD_INSPECTOR)
  add_build_test(release_build)
  add_build_test(packed_archive)
  add_build_test(validated_and_exported)
endif()

# Each of these builds Sheen once more, which takes minutes.
option(SHEEN_SLOW_TESTS "Also test projects that build Sheen as part of themselves" OFF)
if(SHEEN_SLOW_TESTS)
  add_build_test(slowly_as_subdirectory)
  add_build_test(slowly_after_fetching)
  add_build_test(slowly_without_vulkan)
endif()
