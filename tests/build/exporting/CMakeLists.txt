cmake_minimum_required(VERSION 3.30)
project(exporting C CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(sheen REQUIRED)
set(NAME made CACHE STRING "")

add_library(by_hand SHARED by_hand.cpp)
target_link_libraries(by_hand PRIVATE sheen::generator)
sheen_validate(by_hand)
sheen_export(by_hand)

add_library(objects OBJECT by_hand.cpp)
target_link_libraries(objects PRIVATE sheen::generator)
sheen_validate(objects)
sheen_export(objects NAME ${NAME} DESTINATION "my kernels")

add_executable(old_program old_program.c)
target_link_libraries(old_program PRIVATE objects_export)
set_target_properties(old_program PROPERTIES C_STANDARD 90)
