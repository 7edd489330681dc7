# The device code of three examples, which the tests and the benchmarks run too.
set(examples "${PROJECT_SOURCE_DIR}/examples")
add_library(sheen_example_programs STATIC "${examples}/mpm/simulation.cpp" "${examples}/sparse/solver.cpp"
  "${examples}/groupby/totals.cpp" "${examples}/sparse/matrix_market.cpp" "${examples}/groupby/table.cpp")
target_include_directories(sheen_example_programs PUBLIC "${examples}")
target_link_libraries(sheen_example_programs PUBLIC sheen::sheen PRIVATE sheen_warnings)
target_compile_options(sheen_example_programs PRIVATE -O2)
