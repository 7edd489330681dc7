# sheen_device_headers(TARGET [FILE_OR_FOLDER...])
#
# Names headers that hold device code, so that the generator can read them in each of TARGET's source files. Folders are
# searched recursively. Relative paths start at the current source folder. Calls for one target add up.
#
# It also shows the generator the macros on TARGET's command line, and may be called with no headers for that alone.
function(sheen_device_headers target)
  _sheen_require_compiled_target(sheen_device_headers "${target}")

  get_property(headers TARGET ${target} PROPERTY SHEEN_DEVICE_HEADER_FILES)
  foreach(path IN LISTS ARGN)
    _sheen_headers_at(found ${target} "${path}")
    list(APPEND headers ${found})
  endforeach()
  list(REMOVE_DUPLICATES headers)
  set_property(TARGET ${target} PROPERTY SHEEN_DEVICE_HEADER_FILES "${headers}")

  # <sheen/embedded.hpp> includes this list. The compiler reports each #embed as a dependency, so edits cause rebuilds.
  set(text "")
  set(number 0)
  foreach(header IN LISTS headers)
    string(APPEND text
      "constexpr embedded_text<sizeof(byte_list{0,\n#embed \"${header}\"\n"
      "})> header_${number}{{}, \"${header}\", {\n#embed \"${header}\"\n}};\n")
    math(EXPR number "${number} + 1")
  endforeach()
  set_property(TARGET ${target} PROPERTY SHEEN_DEVICE_HEADER_TEXT "${text}")

  # Written once, after the last call, and only if they changed: configuring again rebuilds nothing.
  get_property(list_file TARGET ${target} PROPERTY SHEEN_DEVICE_HEADER_LIST)
  if(NOT list_file)
    set(list_file "${CMAKE_BINARY_DIR}/sheen_device_headers/${target}.hpp")
    set_property(TARGET ${target} PROPERTY SHEEN_DEVICE_HEADER_LIST "${list_file}")
    file(GENERATE OUTPUT "${list_file}" CONTENT "$<TARGET_PROPERTY:${target},SHEEN_DEVICE_HEADER_TEXT>")
    target_compile_definitions(${target} PRIVATE "SHEEN_DEVICE_HEADERS=\"${list_file}\"")
    _sheen_write_definitions(${target})
  endif()
endfunction()

# Writes the target's -D and -U flags as #define and #undef lines, in the order of the command line.
function(_sheen_write_definitions target)
  # A folder's CMAKE_CXX_FLAGS count as they stand at its end, which may be yet to come.
  _sheen_at_end_of_folder(_sheen_note_folder_flags ${target})

  # A list would split a value at a semicolon. Such a macro is left out, and the generator refuses to guess at it.
  set(own "$<FILTER:$<TARGET_PROPERTY:COMPILE_DEFINITIONS>,EXCLUDE,$<SEMICOLON>|^SHEEN_DE(VICE_HEADERS|FINITIONS)=>")
  set(options "$<FILTER:$<TARGET_PROPERTY:COMPILE_OPTIONS>,EXCLUDE,$<SEMICOLON>>")
  # CMake sorts a target's definitions, and drops repeated options.
  set(own "$<LIST:TRANSFORM,$<LIST:SORT,${own}>,PREPEND,-D>")
  set(options "$<REMOVE_DUPLICATES:${options}>")
  set(folder_flags "$<GENEX_EVAL:$<TARGET_PROPERTY:SHEEN_FOLDER_FLAGS>>")
  set(lines "$<FILTER:${own};${folder_flags};${options},INCLUDE,^-[DU][A-Za-z_]>")
  set(lines "$<LIST:TRANSFORM,${lines},REPLACE,^-D([^=]+)$,#define \\1 1>")
  set(lines "$<LIST:TRANSFORM,${lines},REPLACE,^-D([^=]+)=(.*)$,#define \\1 \\2>")
  set(lines "$<LIST:TRANSFORM,${lines},REPLACE,^-U(.+)$,#undef \\1>")

  set(file "${CMAKE_BINARY_DIR}/sheen_device_headers/${target}.$<CONFIG>.definitions")
  file(GENERATE OUTPUT "${file}" CONTENT "$<JOIN:${lines},\n>\n" CONDITION "$<COMPILE_LANGUAGE:CXX>" TARGET ${target})
  target_compile_definitions(${target} PRIVATE "SHEEN_DEFINITIONS=\"${file}\"")
endfunction()

function(_sheen_note_folder_flags target)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  foreach(configuration "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER "CMAKE_CXX_FLAGS_${configuration}" variable)
    string(REGEX REPLACE "_$" "" variable "${variable}")
    get_directory_property(flags DIRECTORY "${folder}" DEFINITION ${variable})
    separate_arguments(flags NATIVE_COMMAND "${flags}")
    list(FILTER flags EXCLUDE REGEX ";")
    string(REGEX REPLACE "(^|;)(-[DU]);" "\\1\\2" flags "${flags}")
    string(REPLACE ">" "$<ANGLE-R>" flags "${flags}")
    if(configuration)
      set(flags "$<$<CONFIG:${configuration}>:${flags}>")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY SHEEN_FOLDER_FLAGS "${flags}")
  endforeach()
endfunction()

# The real paths of one header, or of all those in a folder.
function(_sheen_headers_at result target path)
  cmake_path(ABSOLUTE_PATH path)
  if(NOT EXISTS "${path}")
    message(FATAL_ERROR "sheen_device_headers(${target}): there is no file or folder '${path}'.")
  endif()

  set(files "${path}")
  if(IS_DIRECTORY "${path}")
    string(REGEX REPLACE "([][*?])" "[\\1]" folder "${path}")
    set(patterns h hh hpp hxx h++ H inl ipp tpp tcc inc cuh)
    list(TRANSFORM patterns PREPEND "${folder}/*.")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    if(NOT files)
      message(FATAL_ERROR "sheen_device_headers(${target}): the folder '${path}' holds no header files.")
    endif()
  endif()

  set(headers "")
  foreach(file IN LISTS files)
    file(REAL_PATH "${file}" file)
    if(file MATCHES "[\"\\\n]")
      message(FATAL_ERROR "sheen_device_headers(${target}): #embed cannot name '${file}'. "
                          "Rename it without quotes, backslashes and line breaks.")
    endif()
    list(APPEND headers "${file}")
  endforeach()
  set(${result} "${headers}" PARENT_SCOPE)
endfunction()
