find_package(CLI11 REQUIRED)

add_library(random_writer STATIC algorithm_chains.cpp batch.cpp expressions.cpp grid.cpp loop_heads.cpp
  low_level.cpp node.cpp number.cpp operators.cpp program.cpp shrink.cpp statements.cpp subscripts.cpp workgroups.cpp)
target_compile_features(random_writer PUBLIC cxx_std_26)
target_compile_options(random_writer PUBLIC -O0)
target_link_libraries(random_writer PUBLIC sheen_warnings)

add_executable(random_programs main.cpp trial.cpp)
target_link_libraries(random_programs PRIVATE random_writer CLI11::CLI11)
target_compile_definitions(random_programs PRIVATE
  "SHEEN_COMPILER=\"${CMAKE_CXX_COMPILER}\"" "SHEEN_COMPILER_FLAGS=\"${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>.flags\"")
add_dependencies(random_programs sheen)
set_target_properties(random_writer random_programs PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# The fixed seeds that every test run includes. Random code is full of what compilers warn about.
function(add_random_test name optimisation)
  add_custom_command(OUTPUT ${name}.cpp DEPENDS random_programs COMMAND random_programs ${ARGN} --write ${name}.cpp)
  add_executable(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE sheen::sheen)
  # Without -frounding-math, GCC turns `0 - float(n)` into a negation, and so gives -0 where C++ gives +0.
  target_compile_options(${name} PRIVATE ${optimisation} -w -ffp-contract=off -frounding-math)
  # Lint runs before the build has written this source.
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  sheen_register_test(${name})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "Validation "
    ENVIRONMENT "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;VK_KHRONOS_VALIDATION_VALIDATE_SYNC=1")
endfunction()

set(quick_count 80)
add_random_test(random_test -O0 --count ${quick_count})
add_random_test(random_narrow_test -O0 --count 12 --narrow)
add_random_test(random_grid_test -O2 --count 3 --grids)
sheen_test_vectors(random_grid_test)
add_random_test(random_loop_test -O0 --count 10 --loops)
add_random_test(random_workgroup_test -O0 --count 4 --workgroups)
add_random_test(random_algorithm_test -O0 --count 3 --algorithms)

add_executable(random_writer_test writer_test.cpp)
target_link_libraries(random_writer_test PRIVATE random_writer GTest::gtest_main)
target_compile_definitions(random_writer_test PRIVATE SHEEN_QUICK_COUNT=${quick_count})
add_test(NAME random_writer_test COMMAND random_writer_test)

# random_programs compiles its batches as that test is compiled.
file(GENERATE OUTPUT "$<CONFIG>.flags" CONTENT
  "-std=c++26 $<JOIN:$<TARGET_PROPERTY:COMPILE_OPTIONS>, > \"-I$<JOIN:$<TARGET_PROPERTY:INCLUDE_DIRECTORIES>,\" \"-I>\"
  \"$<TARGET_LINKER_FILE:sheen>\" \"-Wl,-rpath,$<TARGET_FILE_DIR:sheen>\"\n"
  CONDITION "$<COMPILE_LANGUAGE:CXX>" TARGET random_test)
