# The operator as a library with aclnn calls, and a program that calls it.
cmake_minimum_required(VERSION 3.19)
project(leaky_relu CXX)
find_package(ASC REQUIRED)

npu_op_package(examples TYPE SHARED)
npu_op_code_gen(SRC op_host/leaky_relu.cpp PACKAGE examples OUT_DIR ${ASCEND_AUTOGEN_PATH})
npu_op_library(cust_optiling TILING op_host/leaky_relu.cpp)
npu_op_library(cust_opapi ACLNN ${ASCEND_AUTOGEN_PATH}/aclnn_leaky_relu.cpp)
npu_op_kernel_library(kernels SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR}/op_kernel TILING_LIBRARY cust_optiling)
npu_op_package_add(examples LIBRARY cust_optiling cust_opapi kernels)

add_executable(call_leaky_relu call_leaky_relu.cpp)
target_include_directories(call_leaky_relu PRIVATE ${ASCEND_AUTOGEN_PATH})
target_link_libraries(call_leaky_relu PRIVATE cust_opapi nnopbase)
