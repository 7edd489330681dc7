# What a stage may contain. Each header holds the stages for one feature, whose assertions must give the same on Vulkan
# and the CPU back end as on the host.
file(GLOB headers CONFIGURE_DEPENDS *.hpp)

# The stages do on purpose what these warn of. The host's build is only the oracle, so it need not be fast.
set(options -O0 -ffp-contract=off -Wno-class-memaccess -Wno-dangling-else -Wno-missing-field-initializers
  -Wno-parentheses -Wno-reorder -Wno-sequence-point -Wno-sign-compare -Wno-unused)

sheen_add_test(language_test abstractions_test.cpp calls_test.cpp compare.cpp values_test.cpp)
sheen_share_header(language_test)
target_compile_options(language_test PRIVATE ${options})

# For work on one feature: ./dev build language_lambdas && ./dev exec language_lambdas
foreach(header IN LISTS headers)
  cmake_path(GET header STEM feature)
  if(NOT feature MATCHES "^(compare|enclosing|library_header|packages|probe)$")
    add_executable(language_${feature} EXCLUDE_FROM_ALL one_header.cpp compare.cpp)
    set_target_properties(language_${feature} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_include_directories(language_${feature} PRIVATE ..)
    target_link_libraries(language_${feature} PRIVATE sheen::sheen)
    target_compile_options(language_${feature} PRIVATE ${options})
    target_compile_definitions(language_${feature} PRIVATE FEATURE=${feature} "FEATURE_HEADER=\"${header}\"")
  endif()
endforeach()

# Libraries that are read from their own headers, with copies that the compiler is told not to leave out.
find_package(Eigen3 REQUIRED)
find_package(glm REQUIRED)
find_path(SHEEN_BOOST_INCLUDE_DIR boost/random.hpp REQUIRED)
find_path(SHEEN_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
sheen_add_test(foreign_test foreign_test.cpp compare.cpp)
target_link_libraries(foreign_test PRIVATE Eigen3::Eigen glm::glm-header-only)
target_include_directories(foreign_test SYSTEM PRIVATE "${SHEEN_BOOST_INCLUDE_DIR}" "${SHEEN_XXHASH_INCLUDE_DIR}")
target_compile_options(foreign_test PRIVATE ${options} -fno-elide-constructors -fext-numeric-literals)
sheen_mark_slow(foreign_test)

# Never built with the rest, since it must not compile.
add_library(refusals OBJECT EXCLUDE_FROM_ALL refusals.cpp)
target_link_libraries(refusals PRIVATE sheen::sheen)
target_compile_options(refusals PRIVATE -w)
add_test(NAME refusals_test COMMAND "${CMAKE_COMMAND}" "-DBUILD=${PROJECT_BINARY_DIR}" -DTARGET=refusals
  "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/refusals.txt" -P "${CMAKE_CURRENT_SOURCE_DIR}/expect_messages.cmake")
set_tests_properties(refusals_test PROPERTIES RESOURCE_LOCK build_folder)
