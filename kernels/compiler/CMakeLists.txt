include(cmake/vendor_libraries.cmake)
include(toolkit/layout.cmake)

ascsim_layer(driver driver UNITY LINKS ascsim_loader Boost::program_options)
# Its time goes to clang.
target_compile_options(ascsim_driver PRIVATE -O1)
target_compile_definitions(ascsim_driver PRIVATE BOOST_PROCESS_USE_STD_FS XXH_INLINE_ALL)
target_include_directories(ascsim_driver SYSTEM PRIVATE ${ASCSIM_XXHASH_INCLUDE_DIR})
list(JOIN ASCSIM_VENDOR_LIBRARIES " " libraries)
set_source_files_properties(driver/command_line.cpp PROPERTIES COMPILE_DEFINITIONS
    "ASCSIM_VENDOR_LIBRARIES=\"${libraries}\"")
set_source_files_properties(driver/toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
    "ASCSIM_CLANG=\"${ASCSIM_CLANG}\";ASCSIM_SANITIZER_RUNTIME=\"${ASCSIM_SANITIZER_RUNTIME}\"")

# One plug-in holds the front end, which works on clang's AST, and the device pass, which works on LLVM's IR.
add_library(ascsim_pass MODULE)
foreach(part frontend pass)
    ascsim_layer(plugin_${part} ${part} UNITY)
    target_include_directories(ascsim_plugin_${part} SYSTEM PRIVATE ${ASCSIM_LLVM_INCLUDE_DIR})
    # It is loaded into clang, which has no sanitizer runtime.
    target_compile_options(ascsim_plugin_${part} PRIVATE -fno-sanitize=all)
    target_link_libraries(ascsim_pass PRIVATE ascsim_plugin_${part})
endforeach()
target_compile_options(ascsim_plugin_frontend PRIVATE -O1)
target_link_options(ascsim_pass PRIVATE -fno-sanitize=all)

add_executable(ascsim-cc main.cpp)
target_link_libraries(ascsim-cc PRIVATE ascsim_driver ascsim_loader ascsim_spec)
add_dependencies(ascsim-cc ascsim ascsim_pass)

ascsim_expose(kernels/compiler/cmake lib/cmake/ASC)
ascsim_expose(kernels/compiler/tikicpulib lib/cmake/tikicpulib)
ascsim_expose(kernels/compiler/tikicpulib tools/tikicpulib/lib/cmake/tikicpulib)
ascsim_expose(scripts/cmake/package lib/cmake/ascsim)
