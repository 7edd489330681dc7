cmake_minimum_required(VERSION 3.30)
project(consumer CXX)
# GCC's module mapper fails on paths outside ASCII.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(SHEEN_SOURCE)
  add_subdirectory("${SHEEN_SOURCE}" sheen)
else()
  find_package(sheen 0.1 REQUIRED)
endif()

add_library(settings INTERFACE)
target_compile_definitions(settings INTERFACE DECIMAL FACTOR=10 [[UNUSED="canary of the definitions"]])

function(add_consumer name)
  add_executable(${name} main.cpp)
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE sheen::sheen settings)
  sheen_device_headers(${name} scale.hpp)
  sheen_device_headers(${name} "device code" ./scale.hpp ${MORE_HEADERS})
endfunction()

add_consumer(unoptimised -O0)
add_consumer(optimised -O2 -g -gz=none)
