if(NOT SHEEN_BUILD_BENCHMARKS)
  return()
endif()

# Each implementation is checked against the host before it is timed, so one iteration of each is a test.
add_test(NAME benchmark_results COMMAND sheen_bench --size small --benchmark_filter=-^build_
                                        --benchmark_repetitions=1 --benchmark_min_time=1x)

add_executable(benchmark_harness_test harness_test.cpp)
target_link_libraries(benchmark_harness_test PRIVATE sheen_bench_harness GTest::gtest_main)
target_compile_options(benchmark_harness_test PRIVATE -O0)
add_test(NAME benchmark_harness_test COMMAND benchmark_harness_test)
