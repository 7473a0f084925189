ascsim_layer(ascendc ascendc/runtime LINKS ascsim_isa)
ascsim_layer(runtime runtime LINKS ascsim_device)
ascsim_layer(acl acl LINKS ascsim_runtime)
target_include_directories(ascsim_acl PUBLIC acl/include)
target_compile_definitions(ascsim_acl PRIVATE ASCSIM_NO_HOST_LINES)
set_source_files_properties(ascendc/runtime/cpu_debug.cpp PROPERTIES COMPILE_DEFINITIONS ASCSIM_NO_HOST_LINES)
target_include_directories(ascsim_ascendc PRIVATE ascendc ascendc/basic_api/interface ascendc/highlevel_api
    ascendc/compat acl/include .)
target_compile_options(ascsim_ascendc PRIVATE -Wno-unknown-pragmas)

# The whole model and the runtime that kernels link against.
add_library(ascsim SHARED)
foreach(layer spec numerics isa execute check memory core chip analysis output capi cosim loader device ascendc runtime acl)
    target_link_libraries(ascsim PRIVATE ascsim_${layer})
endforeach()
target_link_libraries(ascsim PUBLIC ascsim::systemc PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(ascsim PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_options(ascsim PRIVATE LINKER:-Bsymbolic-functions)

ascsim_expose(kernels/abi include/ascsim/kernels/abi)
ascsim_expose(kernels/ascendc include/ascendc)
ascsim_expose(kernels/ascendc/tiling include/tiling)
ascsim_expose(kernels/acl/include/acl include/acl)
ascsim_expose(kernels/acl/include/opdev include/opdev)
ascsim_expose(kernels/acl/include/runtime include/runtime)
include(ascendc/compat/forwarding.cmake)

add_subdirectory(compiler)
add_subdirectory(python)
