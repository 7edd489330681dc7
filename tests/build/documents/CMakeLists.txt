cmake_minimum_required(VERSION 3.25)
project(documents CXX)
find_package(sheen REQUIRED)

file(GLOB blocks *.cpp)
add_library(documents OBJECT ${blocks})
target_link_libraries(documents PRIVATE sheen::sheen)
sheen_precompile(documents)
