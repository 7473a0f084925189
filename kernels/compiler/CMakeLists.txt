ascsim_layer(driver driver LINKS ascsim_loader)
set_source_files_properties(driver/toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
    "ASCSIM_CLANG=\"${ASCSIM_CLANG}\";ASCSIM_SANITIZE=\"${ASCSIM_SANITIZE}\"")

add_library(ascsim_pass MODULE)
file(GLOB pass_sources CONFIGURE_DEPENDS pass/*.cpp)
target_sources(ascsim_pass PRIVATE ${pass_sources})
target_include_directories(ascsim_pass PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(ascsim_pass SYSTEM PRIVATE ${ASCSIM_LLVM_INCLUDE_DIR})
if(ASCSIM_SANITIZE)
    # It is loaded into clang, which has no sanitizer runtime.
    target_compile_options(ascsim_pass PRIVATE -fno-sanitize=all)
endif()

add_executable(ascsim-cc main.cpp)
target_link_libraries(ascsim-cc PRIVATE ascsim_driver ascsim_loader ascsim_spec)
add_dependencies(ascsim-cc ascsim ascsim_pass)

ascsim_expose(kernels/compiler/cmake lib/cmake/ASC)
ascsim_expose(kernels/compiler/tikicpulib lib/cmake/tikicpulib)
ascsim_expose(kernels/compiler/tikicpulib tools/tikicpulib/lib/cmake/tikicpulib)
ascsim_expose(scripts/cmake/package lib/cmake/ascsim)
# Where older projects look for it, below ASCEND_CANN_PACKAGE_PATH.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake
    CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/../../../lib/cmake/ASC/ascendc.cmake\")\n" @ONLY)
