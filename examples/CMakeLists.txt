find_package(CLI11 REQUIRED)
find_package(glm REQUIRED)
find_package(indicators REQUIRED)
find_package(libjpeg-turbo 3 REQUIRED)
find_package(PNG REQUIRED)
find_path(SHEEN_EXIF_INCLUDE_DIR libexif/exif-data.h REQUIRED)
find_library(SHEEN_EXIF_LIBRARY exif REQUIRED)

add_library(sheen_examples_common STATIC
  common/files.cpp common/image_codec.cpp common/options.cpp common/progress.cpp)
target_include_directories(sheen_examples_common PUBLIC . PRIVATE "${SHEEN_EXIF_INCLUDE_DIR}")
target_link_libraries(sheen_examples_common
  PUBLIC sheen::sheen sheen_warnings
  PRIVATE CLI11::CLI11 indicators::indicators libjpeg-turbo::jpeg PNG::PNG "${SHEEN_EXIF_LIBRARY}")
set_target_properties(sheen_examples_common PROPERTIES UNITY_BUILD ON)
# CLI11 takes far longer to optimise than to run.
set_source_files_properties(common/options.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(sobel sobel/main.cpp sobel/jobs.cpp sobel/tally.cpp)

add_executable(latbol latbol/main.cpp latbol/cases.cpp latbol/results.cpp)

add_executable(scene scene/main.cpp)
target_link_libraries(scene PRIVATE glm::glm-header-only)

add_executable(pathtracer pathtracer/main.cpp)

add_executable(autodiff autodiff/main.cpp)

add_subdirectory(kernels)
add_executable(kernels kernels/main.cpp)
target_link_libraries(kernels PRIVATE sheen_example_kernels)

add_executable(algorithms algorithms/main.cpp)

include(programs.cmake)
foreach(example mpm sparse groupby)
  add_executable(${example} ${example}/main.cpp)
  target_link_libraries(${example} PRIVATE sheen_example_programs)
  target_compile_options(${example} PRIVATE -O1)
endforeach()

add_subdirectory(interop)
add_executable(interop interop/main.cpp)
target_link_libraries(interop PRIVATE sheen_example_engine)
target_compile_options(interop PRIVATE -O0)

foreach(example sobel latbol scene pathtracer autodiff kernels algorithms mpm sparse groupby interop)
  target_link_libraries(${example} PRIVATE sheen_examples_common)
  install(TARGETS ${example} DESTINATION bin COMPONENT bundle EXCLUDE_FROM_ALL)
endforeach()
