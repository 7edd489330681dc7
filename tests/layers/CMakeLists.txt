# The folders' includes against their table.
add_test(NAME layers_test COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME layers_self_test COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/self_test.sh")
