# Every way for a macro to reach a command line, most of them after the call of sheen_device_headers.
cmake_minimum_required(VERSION 3.25)
project(macros CXX)
include("${SHEEN_SOURCE}/cmake/functions.cmake")

add_library(macros OBJECT macros.cpp)
target_compile_options(macros PRIVATE -dM -E)
sheen_device_headers(macros)

add_library(linked INTERFACE)
target_compile_definitions(linked INTERFACE
  M_INHERITED=1 $<$<COMPILE_LANGUAGE:CXX>:M_LANGUAGE> $<$<CONFIG:Release>:M_RELEASE> $<$<CONFIG:Debug>:M_DEBUG>)
target_compile_options(linked INTERFACE "-DM_FUNCTION(x,y)=(x>y)" -UM_WITHDRAWN)
target_link_libraries(macros PRIVATE linked)

target_compile_definitions(macros PRIVATE
  M_PLAIN M_EMPTY= M_LIST=1,2 [[M_TEXT="a b=c"]] [[M_STATEMENTS=a\;M_OTHER]] M_WITHDRAWN)
add_compile_definitions(M_FOLDER=2)
string(APPEND CMAKE_CXX_FLAGS " '-DM_FLAG=3>2' -D M_SPACED=4")
string(APPEND CMAKE_CXX_FLAGS_RELEASE " -UNDEBUG -DNDEBUG=5")
