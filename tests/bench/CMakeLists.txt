if(NOT SHEEN_BUILD_BENCHMARKS)
  return()
endif()

# Each implementation is checked against the host before it is timed, so one iteration of each is a test.
# The workgroup kernels and the algorithms have suites of their own, and their baselines take most of the time.
set(once --size small --benchmark_repetitions=1 --benchmark_min_time=1x)
add_test(NAME benchmark_results COMMAND sheen_bench ${once}
  "--benchmark_filter=^(sobel|latbol|chain|launch|blur|reverse|reduce)/")
if(SHEEN_SLOW_TESTS)
  add_test(NAME benchmark_all_results COMMAND sheen_bench ${once} --benchmark_filter=-^build_)
endif()
add_test(NAME benchmark_scale COMMAND sheen_bench --size small --scale 2 "--benchmark_filter=^(sobel|chain)/(glsl_tuned|copy)"
                                      --benchmark_repetitions=1 --benchmark_min_time=1x)
add_test(NAME benchmark_scale_limit COMMAND sheen_bench --size large --scale 2)
set_tests_properties(benchmark_scale_limit PROPERTIES PASS_REGULAR_EXPRESSION "--scale needs --size small")
add_test(NAME benchmark_lines COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lines_test.sh")

add_executable(benchmark_harness_test harness_test.cpp)
target_link_libraries(benchmark_harness_test PRIVATE sheen_bench_harness GTest::gtest)
target_compile_options(benchmark_harness_test PRIVATE -O0)
add_test(NAME benchmark_harness_test COMMAND benchmark_harness_test)
