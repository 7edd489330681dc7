# The scanner, which GCC runs before it compiles a file that includes Sheen. The tests build its phases too.
set(phases captures.cpp columns.cpp command.cpp error_paths.cpp index_writer.cpp lexer.cpp messages.cpp names.cpp outline.cpp
           preprocessed.cpp process.cpp redeclarations.cpp table_uses.cpp unit.cpp)
list(TRANSFORM phases PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(SHEEN_SCAN_PHASES ${phases} PARENT_SCOPE)

# No build tool knows that objects depend on the scanner, but all know that they depend on this header.
file(GLOB sources *.cpp *.hpp)
foreach(header index_format skipping token)
  list(APPEND sources "${PROJECT_SOURCE_DIR}/generator/source/${header}.hpp")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  file(SHA1 "${source}" part)
  string(SHA1 digest "${digest}${part}")
endforeach()
string(SUBSTRING "${digest}" 0 7 digest)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/include/sheen/scanner_digest.hpp"
  CONTENT "// Of the scanner's sources.\n#pragma once\n\n#define SHEEN_SCANNER_DIGEST 0x${digest}\n")

add_executable(sheen_scanner main.cpp ${phases})
target_include_directories(sheen_scanner PRIVATE "${PROJECT_BINARY_DIR}/include")
target_link_libraries(sheen_scanner PRIVATE sheen_warnings)
target_compile_features(sheen_scanner PRIVATE cxx_std_26)

# It is part of the compiler, so it is fast and plain whatever the project around it is built for.
target_compile_options(sheen_scanner PRIVATE -O2 -fexceptions -fno-sanitize=all -fno-profile-arcs -fno-test-coverage)
target_link_options(sheen_scanner PRIVATE -fno-sanitize=all)
set_target_properties(sheen_scanner PROPERTIES OUTPUT_NAME cc1plus UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/sheen" INSTALL_RPATH_USE_LINK_PATH ON)
