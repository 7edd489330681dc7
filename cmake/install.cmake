# What `cmake --install` and CPack put in a prefix, with the files that find_package and pkg-config read there.
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/sheen")

set(installed sheen_generator)
set_target_properties(sheen_generator PROPERTIES EXPORT_NAME generator)
if(SHEEN_BUILD_RUNTIME)
  list(APPEND installed sheen)
  set_target_properties(sheen PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
if(SHEEN_BUILD_INSPECTOR)
  list(APPEND installed sheen-inspect)
endif()
install(TARGETS ${installed} EXPORT sheen_targets)
install(EXPORT sheen_targets NAMESPACE sheen:: FILE sheen-targets.cmake DESTINATION "${package_folder}")

# Exported apart, so that a project which does not ask for it need not find MPI.
if(TARGET sheen_mpi)
  install(TARGETS sheen_mpi EXPORT sheen_mpi_targets)
  install(EXPORT sheen_mpi_targets NAMESPACE sheen:: FILE sheen-mpi-targets.cmake DESTINATION "${package_folder}")
  list(APPEND installed sheen_mpi)
endif()

install(TARGETS sheen_scanner RUNTIME DESTINATION "${scanner_folder}")

# All that `cmake --install` needs.
add_custom_target(sheen_package)
add_dependencies(sheen_package ${installed} sheen_scanner)

install(DIRECTORY include/sheen TYPE INCLUDE)
install(DIRECTORY generator DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/sheen" FILES_MATCHING PATTERN "*.hpp" PATTERN "*.inc")
install(FILES "${PROJECT_BINARY_DIR}/include/sheen/scanner_digest.hpp" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/sheen")
install(FILES LICENSE TYPE DOC)

write_basic_package_version_file(sheen-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/sheen-config.cmake.in sheen-config.cmake @ONLY)
install(FILES cmake/compiler.cmake cmake/functions.cmake cmake/inspection.cmake
              cmake/precompile.cmake
              "${PROJECT_BINARY_DIR}/sheen-config.cmake" "${PROJECT_BINARY_DIR}/sheen-config-version.cmake"
        DESTINATION "${package_folder}")

# Every path in it starts at the file itself, so the prefix can move.
function(sheen_install_pkg_config name requires compile_flags link_flags)
  file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  list(JOIN compile_flags " " compile_flags)
  list(JOIN link_flags " " link_flags)
  configure_file(cmake/sheen.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

file(RELATIVE_PATH scanner "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/sheen")
sheen_install_pkg_config(sheen-generator SPIRV-Headers
  "-I\${includedir};-std=c++26;${SHEEN_COMPILE_FLAGS};-B\${pcfiledir}/${scanner}/" "${SHEEN_LINK_FLAGS}")
if(SHEEN_BUILD_RUNTIME)
  sheen_install_pkg_config(sheen "sheen-generator = ${PROJECT_VERSION}"
    "${SHEEN_ROUNDING_FLAGS};${SHEEN_VECTORISING_FLAGS}" "-L\${libdir};-Wl,-rpath,\${libdir};-lsheen")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/build/" "/\\.git(/|$)" "/\\.cache/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
