find_package(nlohmann_json 3.11 REQUIRED)
find_path(SHEEN_ELF_INCLUDE_DIR gelf.h REQUIRED)
find_library(SHEEN_ELF_LIBRARY elf REQUIRED)

add_executable(sheen-inspect
  c_header.cpp constant_data.cpp exporting.cpp kernels.cpp listing.cpp main.cpp modules.cpp names.cpp request.cpp
  sources.cpp)
add_executable(sheen::inspect ALIAS sheen-inspect)
target_include_directories(sheen-inspect PRIVATE .. "${SHEEN_ELF_INCLUDE_DIR}")
target_link_libraries(sheen-inspect
  PRIVATE sheen::generator sheen_warnings SPIRV-Tools nlohmann_json::nlohmann_json "${SHEEN_ELF_LIBRARY}")

if(SHEEN_BUILD_RUNTIME)
  target_sources(sheen-inspect PRIVATE devices.cpp)
  target_include_directories(sheen-inspect PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/backends")
  target_link_libraries(sheen-inspect PRIVATE sheen::sheen)
else()
  target_sources(sheen-inspect PRIVATE no_devices.cpp)
endif()

file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}/sheen")
file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(sheen-inspect PRIVATE "SHEEN_HEADERS=\"${headers}\"" "SHEEN_VERSION=\"${PROJECT_VERSION}\"")

# Its time goes to memchr and SPIRV-Tools, so optimising it would only lengthen the build.
target_compile_options(sheen-inspect PRIVATE -O0)
set_target_properties(sheen-inspect PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_NAME inspect
  INSTALL_RPATH "$ORIGIN/${libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
