# A project of your own: copy this folder, and configure it with -DCMAKE_PREFIX_PATH=<ascsim's build or install folder>.
cmake_minimum_required(VERSION 3.22)
project(copy_engine LANGUAGES CXX)

find_package(AscsimRtl REQUIRED)
ascsim_add_rtl_unit(copy_engine TOP copy_engine SOURCES copy_engine.sv VERILATOR_ARGS -Wall)
