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
add_build_test(documented_code)
