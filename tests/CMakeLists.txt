# sheen_register_test(TARGET): runs the executable under CTest, and ships it in the bundle.
function(sheen_register_test target)
  add_test(NAME ${target} COMMAND ${target})
  install(TARGETS ${target} DESTINATION bin COMPONENT bundle EXCLUDE_FROM_ALL)
  install(CODE "file(APPEND \"\${CMAKE_INSTALL_PREFIX}/tests.txt\" \"${target}\\n\")" COMPONENT bundle EXCLUDE_FROM_ALL)
endfunction()

# The host is the oracle, so it must not contract. Tests take longer to compile than to run, hence -O0.
set(sheen_test_options -ffp-contract=off -UNDEBUG -O0)

# sheen_add_test(NAME SOURCES...): a GoogleTest executable that uses the whole library.
function(sheen_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sheen::sheen sheen_warnings sheen_test_main)
  target_compile_options(${name} PRIVATE ${sheen_test_options})
  sheen_register_test(${name})
endfunction()

# sheen_mark_slow(NAME...): builds and runs these tests only under SHEEN_SLOW_TESTS. The bundle always has them.
add_custom_target(slow_tests)
function(sheen_mark_slow)
  foreach(name IN LISTS ARGN)
    if(TARGET ${name})
      add_dependencies(slow_tests ${name})
      set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${SHEEN_SLOW_TESTS}>>)
    endif()
    set_tests_properties(${name} PROPERTIES DISABLED $<NOT:$<BOOL:${SHEEN_SLOW_TESTS}>>)
  endforeach()
endfunction()

# sheen_mark_cases_slow(TARGET FILTER): the same for some of its cases.
function(sheen_mark_cases_slow target filter)
  if(NOT SHEEN_SLOW_TESTS)
    set_tests_properties(${target} PROPERTIES ENVIRONMENT GTEST_FILTER=-${filter})
  endif()
endfunction()

# sheen_share_header(TARGET): compiles it with the tests' one precompiled header, and so with their options. It pays where
# most files include all of Sheen. A file with options of its own goes without.
function(sheen_share_header target)
  # GCC compares the macros that MPI's -pthread and GoogleTest define, so every target has them.
  target_compile_options(${target} PRIVATE ${sheen_test_options} -pthread)
  target_link_libraries(${target} PRIVATE sheen::sheen GTest::gtest)
  set_property(GLOBAL APPEND PROPERTY SHEEN_SHARE_HEADER ${target})
endfunction()

# sheen_sanitize(TARGET): builds it under the address and undefined-behaviour sanitizers.
function(sheen_sanitize target)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(${target} PRIVATE ${sanitizers} -O0 -g1)
  target_link_options(${target} PRIVATE ${sanitizers})
endfunction()

# sheen_test_lanes(TARGET FILTER COUNT...): runs these cases again with subgroups of each size. Lavapipe has a lane for each
# 32 bits of its vectors, and usually 8.
function(sheen_test_lanes target filter)
  foreach(lanes IN LISTS ARGN)
    math(EXPR bits "32 * ${lanes}")
    add_test(NAME ${target}_${lanes}_lanes COMMAND ${target} --gtest_filter=${filter})
    set_tests_properties(${target}_${lanes}_lanes PROPERTIES ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${bits})
  endforeach()
endfunction()

# sheen_test_vectors(TARGET): runs it again with each narrower instruction set.
function(sheen_test_vectors target)
  target_compile_options(${target} PRIVATE -USHEEN_ONLY_VECTOR_BITS)
  foreach(bits 128 256)
    add_test(NAME ${target}_${bits}_bits COMMAND ${target})
    set_tests_properties(${target}_${bits}_bits PROPERTIES ENVIRONMENT SHEEN_VECTOR_BITS=${bits})
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()

get_property(sharing GLOBAL PROPERTY SHEEN_SHARE_HEADER)
sheen_precompile(${sharing})
