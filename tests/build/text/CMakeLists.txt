# Two programs that print a number as the compiler and as the scanner saw it. Only one includes config.h.
cmake_minimum_required(VERSION 3.30)
project(text CXX)
find_package(sheen REQUIRED)

foreach(name user other)
  add_executable(${name} ${name}.cpp)
  target_include_directories(${name} PRIVATE include)
  target_link_libraries(${name} PRIVATE sheen::generator)
  if(PRECOMPILE)
    target_precompile_headers(${name} PRIVATE probe.hpp)
  endif()
endforeach()
