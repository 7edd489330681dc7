# Compiled once, for the program, the tests and the benchmarks.
add_library(sheen_example_kernels STATIC kernels.cpp trials.cpp)
target_include_directories(sheen_example_kernels PUBLIC ..)
target_link_libraries(sheen_example_kernels PUBLIC sheen::sheen PRIVATE sheen_warnings)
set_source_files_properties(trials.cpp PROPERTIES COMPILE_OPTIONS -O1)
