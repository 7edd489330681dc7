# A project of its own, since PoCL and lavapipe need different releases of LLVM and cannot share a process.
# `./dev bench` builds it.
cmake_minimum_required(VERSION 3.25)
project(sheen_bench_opencl LANGUAGES CXX)

find_package(OpenCL REQUIRED)

add_executable(sheen_bench_opencl opencl.cpp)
target_include_directories(sheen_bench_opencl PRIVATE ..)
target_compile_features(sheen_bench_opencl PRIVATE cxx_std_20)
target_compile_definitions(sheen_bench_opencl PRIVATE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120)
target_compile_options(sheen_bench_opencl PRIVATE -O1 -Wall -Wextra)
target_link_libraries(sheen_bench_opencl PRIVATE OpenCL::OpenCL)
