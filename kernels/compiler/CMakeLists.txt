include(cmake/vendor_libraries.cmake)
include(toolkit/layout.cmake)

ascsim_layer(driver driver LINKS ascsim_loader Boost::program_options)
# Its time goes to clang.
target_compile_options(ascsim_driver PRIVATE -O1)
target_compile_definitions(ascsim_driver PRIVATE BOOST_PROCESS_USE_STD_FS XXH_INLINE_ALL)
target_include_directories(ascsim_driver SYSTEM PRIVATE ${ASCSIM_XXHASH_INCLUDE_DIR})
list(JOIN ASCSIM_VENDOR_LIBRARIES " " libraries)
set_source_files_properties(driver/command_line.cpp PROPERTIES COMPILE_DEFINITIONS
    "ASCSIM_VENDOR_LIBRARIES=\"${libraries}\"")
set_source_files_properties(driver/toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
    "ASCSIM_CLANG=\"${ASCSIM_CLANG}\";ASCSIM_SANITIZE=\"${ASCSIM_SANITIZE}\"")

# One plug-in holds the front end, which works on clang's AST, and the device pass, which works on LLVM's IR.
add_library(ascsim_pass MODULE)
file(GLOB pass_sources CONFIGURE_DEPENDS frontend/*.cpp pass/*.cpp)
target_sources(ascsim_pass PRIVATE ${pass_sources})
file(GLOB frontend_sources frontend/*.cpp)
set_source_files_properties(${frontend_sources} PROPERTIES COMPILE_OPTIONS -O1)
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
