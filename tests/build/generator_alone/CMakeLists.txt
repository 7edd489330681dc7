cmake_minimum_required(VERSION 3.30)
project(generator_alone CXX)

set(SHEEN_BUILD_RUNTIME OFF)
include(FetchContent)
FetchContent_Declare(sheen GIT_REPOSITORY "${SHEEN_URL}" GIT_TAG main)
FetchContent_MakeAvailable(sheen)

add_executable(write_module write_module.cpp)
target_link_libraries(write_module PRIVATE sheen::generator)
if(EXPORT)
  sheen_export(write_module)
endif()
