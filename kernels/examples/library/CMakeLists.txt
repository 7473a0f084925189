# cmake -S kernels/examples/library -B build-library -DCMAKE_PREFIX_PATH=$PWD/build && cmake --build build-library
cmake_minimum_required(VERSION 3.22)
find_package(ASC REQUIRED)
project(ascsim_library_examples LANGUAGES ASC CXX)
include(AscsimModel)
set(CMAKE_CXX_STANDARD 17)

# Kernels are compiled by ascsim-cc, and the SystemC code by your own compiler.
add_library(kernels STATIC add_rows.asc)
target_compile_options(kernels PRIVATE --npu-arch=dav-2201)

foreach(example own_memory own_interconnect own_unit)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE kernels ascsim::model)
endforeach()
