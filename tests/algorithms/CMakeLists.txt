# The algorithms against the standard library's, and what their chains launch and move.
sheen_add_test(algorithms_test deferred_test.cpp elements_test.cpp properties_test.cpp)
set_source_files_properties(deferred_test.cpp elements_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
