# sheen_register_test(TARGET): runs the executable under CTest, and ships it in the bundle.
function(sheen_register_test target)
  add_test(NAME ${target} COMMAND ${target})
  install(TARGETS ${target} DESTINATION bin COMPONENT bundle EXCLUDE_FROM_ALL)
  install(CODE "file(APPEND \"\${CMAKE_INSTALL_PREFIX}/tests.txt\" \"${target}\\n\")" COMPONENT bundle EXCLUDE_FROM_ALL)
endfunction()

# sheen_add_test(NAME SOURCES...): a GoogleTest executable that uses the whole library.
function(sheen_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sheen::sheen sheen_warnings sheen_test_main)
  # The host is the oracle, so it must not contract. Tests take longer to compile than to run, hence -O1.
  target_compile_options(${name} PRIVATE -ffp-contract=off -UNDEBUG $<$<CONFIG:Release>:-O1>)
  sheen_register_test(${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
if(support IN_LIST suites)
  list(REMOVE_ITEM suites support)
  list(PREPEND suites support)
endif()
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()

# Precompiling takes as long as parsing Sheen three times, so it pays only where many files have the same flags. These
# are the suites at -O0 in which every file includes all of Sheen.
sheen_precompile(workgroup_test contracts_test kernel_test language_test library_on_device streams_test)
