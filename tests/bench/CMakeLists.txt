if(NOT SHEEN_BUILD_BENCHMARKS)
  return()
endif()

# Each implementation is checked against the host before it is timed, so one iteration of each is a test.
add_test(NAME benchmark_results COMMAND sheen_bench --size small --benchmark_repetitions=1 --benchmark_min_time=1x
                                        --benchmark_filter=-^build_)
add_test(NAME benchmark_scale COMMAND sheen_bench --size small --scale 2 "--benchmark_filter=^(sobel|chain)/(glsl_tuned|copy)"
                                      --benchmark_repetitions=1 --benchmark_min_time=1x)
add_test(NAME benchmark_scale_limit COMMAND sheen_bench --size large --scale 2)
set_tests_properties(benchmark_scale_limit PROPERTIES PASS_REGULAR_EXPRESSION "--scale needs --size small")
sheen_mark_slow(benchmark_results benchmark_scale benchmark_scale_limit)
add_test(NAME benchmark_lines COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lines_test.sh")

add_executable(benchmark_harness_test harness_test.cpp isa_test.cpp)
target_link_libraries(benchmark_harness_test PRIVATE sheen_bench_harness sheen_isa_analysis GTest::gtest)
target_compile_options(benchmark_harness_test PRIVATE -O0)
add_test(NAME benchmark_harness_test COMMAND benchmark_harness_test)
