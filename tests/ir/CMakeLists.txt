# The IR, each pass and the scheduler, on small programs and under the sanitizers.
add_executable(ir_test barriers_test.cpp ir_test.cpp parser.cpp recursion_test.cpp reporting_test.cpp scheduler_test.cpp simplifying_test.cpp)
target_link_libraries(ir_test PRIVATE sheen::generator sheen_warnings GTest::gtest_main)
set_target_properties(ir_test PROPERTIES UNITY_BUILD ON)
sheen_sanitize(ir_test)
add_test(NAME ir_test COMMAND ir_test)
