# sheen_device_headers(TARGET FILE_OR_FOLDER...)
#
# Names headers that hold device code, so that the generator can read them in each of TARGET's source files. Folders are
# searched recursively. Relative paths start at the current source folder. Calls for one target add up.
function(sheen_device_headers target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "sheen_device_headers: '${target}' is not a target. Call it after add_executable or add_library.")
  endif()
  if(ARGC EQUAL 1)
    message(FATAL_ERROR "sheen_device_headers(${target}): name at least one header or folder.")
  endif()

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

  # Written once, after the last call, and only if it changed: configuring again rebuilds nothing.
  get_property(list_file TARGET ${target} PROPERTY SHEEN_DEVICE_HEADER_LIST)
  if(NOT list_file)
    set(list_file "${CMAKE_BINARY_DIR}/sheen_device_headers/${target}.hpp")
    set_property(TARGET ${target} PROPERTY SHEEN_DEVICE_HEADER_LIST "${list_file}")
    file(GENERATE OUTPUT "${list_file}" CONTENT "$<TARGET_PROPERTY:${target},SHEEN_DEVICE_HEADER_TEXT>")
    target_compile_definitions(${target} PRIVATE "SHEEN_DEVICE_HEADERS=\"${list_file}\"")
  endif()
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
