# Builds TARGET, whose errors must be exactly the messages in the file EXPECTED, from the location to the way out.
execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C "${CMAKE_COMMAND}" --build "${BUILD}" --target ${TARGET}
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
cmake_path(GET EXPECTED PARENT_PATH folder)
string(REPLACE "${folder}/" "FOLDER/" output "${output}")

# An error that is not a refusal has no indented lines after it, or other ones, and so shows as a difference.
set(reported "")
while(output MATCHES "[0-9]: error: (static assertion failed: )?([^\n]*\n( [^\n]*\n)*)(.*)")
  set(output "${CMAKE_MATCH_4}")
  string(REGEX REPLACE "(\n  help: [^\n]*\n).*" "\\1" message "${CMAKE_MATCH_2}")
  string(APPEND reported "${message}\n")
endwhile()

file(READ "${EXPECTED}" expected)
if(NOT reported STREQUAL expected OR reported STREQUAL "")
  set(actual "${BUILD}/${TARGET}.txt")
  file(WRITE "${actual}" "${reported}")
  execute_process(COMMAND diff -u "${EXPECTED}" "${actual}")
  message(FATAL_ERROR "The errors differ. If the new ones are right, copy ${actual} to ${EXPECTED}.")
endif()
