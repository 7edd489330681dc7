# The package that find_package(sheen) loads.
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/sheen")

set_target_properties(sheen_generator PROPERTIES EXPORT_NAME generator)
set_target_properties(sheen PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sheen sheen_generator EXPORT sheen_targets)
install(EXPORT sheen_targets NAMESPACE sheen:: FILE sheen-targets.cmake DESTINATION "${package_folder}")

install(DIRECTORY include/sheen TYPE INCLUDE)
install(DIRECTORY generator DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/sheen" FILES_MATCHING PATTERN "*.hpp")
install(FILES LICENSE TYPE DOC)

write_basic_package_version_file(sheen-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/sheen-config.cmake.in sheen-config.cmake @ONLY)
install(FILES cmake/compiler.cmake cmake/device_headers.cmake cmake/functions.cmake cmake/precompile.cmake
              "${PROJECT_BINARY_DIR}/sheen-config.cmake" "${PROJECT_BINARY_DIR}/sheen-config-version.cmake"
        DESTINATION "${package_folder}")

# All that `cmake --install` needs.
add_custom_target(sheen_package)
add_dependencies(sheen_package sheen)
