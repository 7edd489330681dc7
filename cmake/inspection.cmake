# Runs sheen-inspect on a target as part of the build.

# sheen_validate(TARGET)
#
# Makes an invalid module in TARGET fail the build.
function(sheen_validate target)
  _sheen_built_files(files sheen_validate "${target}")
  set(command COMMAND sheen::inspect --validate ${files} COMMAND_EXPAND_LISTS VERBATIM)

  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  if(NOT type STREQUAL OBJECT_LIBRARY AND folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    add_custom_command(TARGET ${target} POST_BUILD ${command})
    return()
  endif()
  # CMake has no step after the build of these.
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.$<CONFIG>.validated")
  add_custom_command(OUTPUT "${stamp}" DEPENDS ${target} ${files} ${command} COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}")
  add_custom_target(${target}_validate ALL DEPENDS "${stamp}")
endfunction()

# sheen_export(TARGET [NAME NAME] [DESTINATION FOLDER])
#
# Writes TARGET's modules as .spv files, with NAME.h for C and NAME.json. Linking the interface library TARGET_export
# puts that header on the include path, and brings nothing else of Sheen.
function(sheen_export target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "NAME;DESTINATION" "")
  if(DEFINED given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "sheen_export(${target}): the arguments are TARGET [NAME NAME] [DESTINATION FOLDER].")
  endif()
  _sheen_built_files(files sheen_export "${target}")

  string(MAKE_C_IDENTIFIER "${target}" name)
  if(DEFINED given_NAME)
    set(name "${given_NAME}")
  endif()
  if(NOT name MATCHES "^[A-Za-z_][A-Za-z_0-9]*$")
    message(FATAL_ERROR "sheen_export(${target}): the name '${name}' is not a C identifier.")
  endif()
  set(folder "${target}_export")
  if(DEFINED given_DESTINATION)
    set(folder "${given_DESTINATION}")
  endif()
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    string(APPEND folder "/$<CONFIG>")
  endif()

  add_custom_command(OUTPUT "${folder}/${name}.h" "${folder}/${name}.json"
    COMMAND sheen::inspect --export "${folder}" --name ${name} ${files}
    DEPENDS ${target} ${files} sheen::inspect COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${target}_export INTERFACE "${folder}/${name}.h")
  target_include_directories(${target}_export INTERFACE "$<BUILD_INTERFACE:${folder}>")
endfunction()

function(_sheen_built_files result caller target)
  _sheen_require_compiled_target(${caller} "${target}")
  if(NOT TARGET sheen::inspect)
    message(FATAL_ERROR "${caller} needs sheen-inspect. Set SHEEN_BUILD_INSPECTOR to ON where Sheen is configured.")
  endif()
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type STREQUAL OBJECT_LIBRARY)
    set(${result} "$<TARGET_OBJECTS:${target}>" PARENT_SCOPE)
  else()
    set(${result} "$<TARGET_FILE:${target}>" PARENT_SCOPE)
  endif()
endfunction()
