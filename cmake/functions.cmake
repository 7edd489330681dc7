# The functions that Sheen gives a project, and what they share.

function(_sheen_require_compiled_target caller target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "${caller}: '${target}' is not a target. Call it after add_executable or add_library.")
  endif()
  get_property(aliased TARGET ${target} PROPERTY ALIASED_TARGET)
  get_property(imported TARGET ${target} PROPERTY IMPORTED)
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(aliased OR imported OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
    message(FATAL_ERROR "${caller}: '${target}' compiles no source files of its own. "
                        "Call it for each executable or library that does.")
  endif()
endfunction()

# Calls `action(target)` once the target's folder has been read, so that later changes to the target count.
function(_sheen_at_end_of_folder action target)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  if(folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL ${action} [[${target}]])")
  else()
    cmake_language(CALL ${action} ${target})
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/inspection.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/precompile.cmake")
