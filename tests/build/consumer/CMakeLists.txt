cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(SHEEN_SOURCE)
  add_subdirectory("${SHEEN_SOURCE}" sheen)
else()
  find_package(sheen 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE sheen::sheen)
sheen_device_headers(consumer scale.hpp)
sheen_device_headers(consumer "device code" ./scale.hpp ${MORE_HEADERS})
