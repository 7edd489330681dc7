# The tests play an application with it too. Vulkan's structures are filled in only where they are not zero.
add_library(sheen_example_engine STATIC engine.cpp)
target_include_directories(sheen_example_engine PUBLIC ..)
target_link_libraries(sheen_example_engine PUBLIC Vulkan::Vulkan PRIVATE sheen_warnings)
target_compile_features(sheen_example_engine PRIVATE cxx_std_20)
target_compile_options(sheen_example_engine PRIVATE -O0 -Wno-missing-field-initializers)
