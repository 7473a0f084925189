# Gives the prefix the files that projects look for in the vendor's toolkit. Each is a line of text that leads to ours by
# a relative path: a wheel cannot hold links, and the prefix can be moved.
set(ASCSIM_TOOLKIT_FILES set_env.sh CACHE INTERNAL "")
configure_file(${CMAKE_CURRENT_LIST_DIR}/set_env.sh ${PROJECT_BINARY_DIR}/set_env.sh COPYONLY)

# In `text`, ROOT stands for the way from the file's folder to the prefix.
function(ascsim_toolkit_file path text)
    get_filename_component(folder ${path} DIRECTORY)
    string(REGEX REPLACE "[^/]+" ".." root ${folder})
    string(REPLACE ROOT ${root} text "${text}")
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${path} CONTENT "${text}\n" FILE_PERMISSIONS
        OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    set(ASCSIM_TOOLKIT_FILES ${ASCSIM_TOOLKIT_FILES} ${path} CACHE INTERNAL "")
endfunction()

set(system ${CMAKE_SYSTEM_PROCESSOR}-linux)
foreach(folder bin compiler/ccec_compiler/bin tools/ccec_compiler/bin ${system}/ccec_compiler/bin)
    foreach(compiler bisheng ccec)
        ascsim_toolkit_file(${folder}/${compiler} [[#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/ROOT/bin/ascsim-cc" --plain-cpp "$@"]])
    endforeach()
endforeach()
ascsim_toolkit_file(bin/setenv.bash [[source "$(dirname "${BASH_SOURCE[0]}")/ROOT/set_env.sh"]])

# Linker scripts.
foreach(folder lib64 ${system}/lib64)
    foreach(library ${ASCSIM_VENDOR_LIBRARIES})
        ascsim_toolkit_file(${folder}/lib${library}.so "INPUT(ROOT/lib/libascsim.so)")
    endforeach()
endforeach()

# What a host compiler finds with nothing but -I PREFIX/include.
ascsim_toolkit_file(include/securec.h [[#include "ascendc/compat/securec.h"]])
ascsim_toolkit_file(${system}/include/securec.h [[#include "ROOT/include/securec.h"]])
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/kernels/acl/include
    ${PROJECT_SOURCE_DIR}/kernels/acl/include/acl/*.h ${PROJECT_SOURCE_DIR}/kernels/acl/include/aclnn/*.h)
foreach(header ${headers})
    ascsim_toolkit_file(${system}/include/${header} "#include \"ROOT/include/${header}\"")
endforeach()

# Where older projects look for ascendc_library, and operator projects for the package ASC.
foreach(folder tools compiler ${system})
    ascsim_toolkit_file(${folder}/tikcpp/ascendc_kernel_cmake/ascendc.cmake
        [[include("${CMAKE_CURRENT_LIST_DIR}/ROOT/lib/cmake/ASC/ascendc.cmake")]])
    ascsim_toolkit_file(${folder}/tikcpp/ascendc_kernel_cmake/ASCConfig.cmake
        [[get_filename_component(ASC_DIR "${CMAKE_CURRENT_LIST_DIR}/ROOT/lib/cmake/ASC" ABSOLUTE)
include("${ASC_DIR}/ASCConfig.cmake")]])
endforeach()
