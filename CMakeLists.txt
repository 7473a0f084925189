cmake_minimum_required(VERSION 3.22)

# Kernels need clang 19 anyway, and it may be the only compiler there is. CMake does not look for versioned names.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
    find_program(CMAKE_CXX_COMPILER NAMES clang++-19 c++ g++ clang++)
    find_program(CMAKE_C_COMPILER NAMES clang-19 cc gcc clang)
    if(NOT CMAKE_CXX_COMPILER)
        message(FATAL_ERROR " A C++ compiler is missing: install one (Debian: apt install clang-19)")
    endif()
endif()
project(ascsim VERSION 0.2.0 DESCRIPTION "SystemC/TLM-2.0 model of the Ascend AI Core" LANGUAGES C CXX)

option(ASCSIM_BUILD_TESTS "Build the test suite" ON)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Contraction would make results depend on the compiler and the host.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-deprecated-declarations;-ffp-contract=off>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition;-fno-plt>")

include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/layers.cmake)
include(scripts/cmake/sanitize.cmake)
include(scripts/cmake/profile.cmake)

add_subdirectory(models)
add_subdirectory(platforms)
add_subdirectory(kernels)

include(scripts/cmake/install.cmake)

if(ASCSIM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(sc_tests)
endif()
