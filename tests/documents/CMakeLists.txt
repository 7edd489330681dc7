# The manual: its C++ must compile, its programs must print what it says, and its reference must be complete.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
list(PREPEND pages "${PROJECT_SOURCE_DIR}/README.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} extract.awk)

add_test(NAME documents_links COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/links.sh" ${pages})

set(extracted "${CMAKE_CURRENT_BINARY_DIR}/extracted")
file(REMOVE_RECURSE "${extracted}")
file(MAKE_DIRECTORY "${extracted}")
execute_process(COMMAND awk -v "folder=${extracted}" -f "${CMAKE_CURRENT_SOURCE_DIR}/extract.awk" ${pages}
  COMMAND_ERROR_IS_FATAL ANY)

add_library(documents OBJECT)
target_link_libraries(documents PRIVATE Vulkan::Vulkan sheen_shaderc)
set(targets documents)
file(GLOB programs RELATIVE "${extracted}" "${extracted}/*.cpp")
list(TRANSFORM programs REPLACE "\\.cpp$" "")
foreach(program IN LISTS programs)
  # A copy keeps its time if the text is the same, so editing a page's prose compiles nothing.
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${program}.cpp")
  file(COPY_FILE "${extracted}/${program}.cpp" "${source}" ONLY_IF_DIFFERENT)
  file(STRINGS "${source}" has_ranks REGEX "<sheen/mpi.hpp>")
  if(EXISTS "${extracted}/${program}.txt")
    add_executable(${program} "${source}")
    list(APPEND targets ${program})
    add_test(NAME documents_${program}
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/prints.sh" "${extracted}/${program}.txt" $<TARGET_FILE:${program}>)
  elseif(NOT has_ranks) # The test build_mpi_component has that one.
    target_sources(documents PRIVATE "${source}")
  endif()
endforeach()

foreach(target IN LISTS targets)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  sheen_share_header(${target})
endforeach()

add_executable(reference_test reference_test.cpp)
target_link_libraries(reference_test PRIVATE sheen_warnings sheen_shaderc Vulkan::Vulkan GTest::gtest_main)
sheen_share_header(reference_test)
add_test(NAME documents_reference COMMAND reference_test WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
