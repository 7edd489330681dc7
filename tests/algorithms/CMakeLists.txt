# The algorithms against the standard library's, and what their chains launch and move.
sheen_add_test(algorithms_test deferred_test.cpp properties_test.cpp)
sheen_share_header(algorithms_test)
sheen_test_lanes(algorithms_test devices/tiles.*/staged 4 16)
sheen_mark_cases_slow(algorithms_test *.sort_by_*/checked:*/checked_1)
# It sorts millions of elements.
set_source_files_properties(properties_test.cpp PROPERTIES COMPILE_OPTIONS -O1)

# Each algorithm with each kind of input, argument and element.
sheen_add_test(algorithm_inputs_test elements_test.cpp table_test.cpp)
sheen_share_header(algorithm_inputs_test)
sheen_mark_slow(algorithm_inputs_test)
