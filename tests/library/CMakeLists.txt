# The device library as host code. These need neither the generator nor a device.
function(sheen_add_library_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sheen::generator sheen_warnings GTest::gtest_main)
  target_compile_options(${name} PRIVATE -ffp-contract=off -O0)
  sheen_register_test(${name})
endfunction()

sheen_add_library_test(library_on_host cases_on_host.cpp)

sheen_add_library_test(library_on_rough_device cmath_on_rough_device.cpp)
target_include_directories(library_on_rough_device BEFORE PRIVATE rough_device)

# The same cases and sweeps in stages.
sheen_add_test(library_on_device cases_on_device.cpp cmath_on_device.cpp)
sheen_share_header(library_on_device)
target_compile_options(library_on_device PRIVATE -Wno-psabi)
