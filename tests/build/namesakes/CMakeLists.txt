# One source is compiled twice, with different numbers, and linked both into one program and into two plugins.
cmake_minimum_required(VERSION 3.30)
project(namesakes CXX)
find_package(sheen REQUIRED)
link_libraries(sheen::sheen)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

foreach(amount 100 200)
  add_library(stages_${amount} OBJECT stages.cpp)
  target_compile_definitions(stages_${amount} PRIVATE AMOUNT=${amount})
  add_library(plugin_${amount} MODULE $<TARGET_OBJECTS:stages_${amount}>)
  # It exports only its entry points, and so can be unloaded.
  add_library(unloadable_${amount} MODULE $<TARGET_OBJECTS:stages_${amount}>)
  target_link_options(unloadable_${amount} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endforeach()
# One of them also has every chance to contract.
target_compile_options(stages_200 PRIVATE -O2 -march=native)

add_executable(linked linked.cpp $<TARGET_OBJECTS:stages_100> $<TARGET_OBJECTS:stages_200>)
add_executable(loading loading.cpp)
target_link_libraries(loading PRIVATE ${CMAKE_DL_LIBS})
