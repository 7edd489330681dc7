# The device library as host code. These need neither the generator nor a device.
function(sheen_add_library_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sheen::generator sheen_warnings GTest::gtest_main)
  target_compile_options(${name} PRIVATE -ffp-contract=off -O0)
  sheen_register_test(${name})
endfunction()

sheen_add_library_test(library_on_host cases_on_host.cpp cmath_on_host.cpp)

# The same sweeps and cases in stages.
sheen_add_test(library_on_device cmath_on_device.cpp)
target_link_libraries(library_on_device PRIVATE SPIRV-Tools)
sheen_add_test(library_cases_on_device cases_on_device.cpp)
sheen_mark_slow(library_cases_on_device)
foreach(target library_on_device library_cases_on_device)
  sheen_share_header(${target})
  target_compile_options(${target} PRIVATE -Wno-psabi)
endforeach()
