cmake_minimum_required(VERSION 3.30)
project(consumer CXX)

if(SHEEN_SOURCE)
  add_subdirectory("${SHEEN_SOURCE}" sheen)
elseif(SHEEN_URL)
  include(FetchContent)
  FetchContent_Declare(sheen GIT_REPOSITORY "${SHEEN_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(sheen)
else()
  find_package(sheen 0.1 REQUIRED)
endif()

add_library(settings INTERFACE)
target_compile_definitions(settings INTERFACE DECIMAL FACTOR=10 [[UNUSED="canary of the definitions"]])

function(add_consumer name)
  add_executable(${name} main.cpp)
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE sheen::sheen settings)
endfunction()

add_consumer(unoptimised -O0 -g -gz=none)
add_consumer(optimised -O2 -g -gz=none)

add_consumer(unity -O0)
set_target_properties(unity PROPERTIES UNITY_BUILD ON EXCLUDE_FROM_ALL ON)
