# A GoogleTest main that turns on the validation layer, with the simulated driver and the fixture that tests share.
add_library(sheen_test_main STATIC
  every_device.cpp fault_injector.cpp interposer.cpp main.cpp simulated_driver.cpp simulated_memory.cpp
  simulated_queues.cpp validation.cpp)
target_include_directories(sheen_test_main PUBLIC .. "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/backends")
target_link_libraries(sheen_test_main PUBLIC sheen::sheen GTest::gtest Vulkan::Vulkan PRIVATE sheen_warnings)
target_compile_options(sheen_test_main PRIVATE -O0)

# Each file would take longer to parse GoogleTest than to compile itself.
set_target_properties(sheen_test_main PROPERTIES UNITY_BUILD ON)
