# The algorithms against the standard library's, and what their chains launch and move.
sheen_add_test(algorithms_test deferred_test.cpp elements_test.cpp properties_test.cpp)
sheen_share_header(algorithms_test)
sheen_test_lanes(algorithms_test devices/tiles.*/staged 4 16)
# It sorts millions of elements.
set_source_files_properties(properties_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
