# Builds TARGET, whose errors must be exactly those that SOURCE states in "// error:" comments. The comment lines right
# after one continue it.
execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C "${CMAKE_COMMAND}" --build "${BUILD}" --target ${TARGET}
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
file(READ "${SOURCE}" source)

# Semicolons and brackets would break CMake's lists.
foreach(text IN ITEMS output source)
  string(REPLACE ";" "," ${text} "${${text}}")
  string(REPLACE "[" "(" ${text} "${${text}}")
  string(REPLACE "]" ")" ${text} "${${text}}")
endforeach()

string(REGEX MATCHALL "// error: [^\n]*(\n *//[^\n]*)*" expected "${source}")
list(TRANSFORM expected REPLACE "^// error: " "")
list(TRANSFORM expected REPLACE "\n *//" "")
string(REGEX MATCHALL "[0-9]: error: [^\n]*" reported "${output}")
list(TRANSFORM reported REPLACE "^[0-9]: error: (static assertion failed: sheen: |use of deleted function .*': sheen: )?" "")

set(report "")
foreach(error IN LISTS expected)
  list(FIND reported "${error}" at)
  if(at EQUAL -1)
    string(APPEND report "\n missing:    ${error}")
  else()
    list(REMOVE_AT reported ${at})
  endif()
endforeach()
foreach(error IN LISTS reported)
  string(APPEND report "\n unexpected: ${error}")
endforeach()
if(report OR NOT expected)
  message(FATAL_ERROR "The errors of ${SOURCE} differ from its comments:${report}")
endif()
