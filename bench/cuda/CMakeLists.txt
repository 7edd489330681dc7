# A project of its own, since nvcc does not take the compiler that Sheen needs. `./dev bench` and `./dev bundle` build it
# where nvcc exists.
cmake_minimum_required(VERSION 3.25)

# CUB picks its tuning by these. A later GPU compiles the nearest one's PTX when the program starts.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90)
endif()
project(sheen_bench_cuda LANGUAGES CUDA)

# The CUDA run time is linked statically, so that the program needs only the driver.
add_executable(sheen_bench_cuda algorithms.cu groups.cu main.cu stages.cu)
target_include_directories(sheen_bench_cuda PRIVATE ..)
target_compile_features(sheen_bench_cuda PRIVATE cuda_std_20)
target_compile_options(sheen_bench_cuda PRIVATE -O3 --use_fast_math -Xfatbin=-compress-all -Xcompiler=-Wall,-Wextra)
target_link_options(sheen_bench_cuda PRIVATE -pthread -s -static-libstdc++ -static-libgcc)
