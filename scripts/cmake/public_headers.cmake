# Installs the model's headers that users compile: those that the manual names, and whatever these or the kernel
# headers include. It runs at install time, with ASCSIM_SOURCE set to the source folder.
set(pending
    models/core/monitors.h models/core/shadow.h models/core/vector/function_engine.h
    models/cosim/plugin/interface.h models/cosim/plugin/verilated_plugin.cpp.in
    models/memory/base_protocol_adapter.h models/memory/hbm.h platforms/loader/platform.h)
file(GLOB_RECURSE roots RELATIVE ${ASCSIM_SOURCE}
     ${ASCSIM_SOURCE}/kernels/abi/*.h ${ASCSIM_SOURCE}/kernels/acl/include/*.h ${ASCSIM_SOURCE}/kernels/ascendc/*.h)
list(APPEND pending ${roots})
set(seen)
while(pending)
    list(POP_FRONT pending header)
    list(FIND seen ${header} index)
    if(index EQUAL -1)
        list(APPEND seen ${header})
        file(STRINGS ${ASCSIM_SOURCE}/${header} includes REGEX "^#include \"(models|platforms)/")
        list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
        list(APPEND pending ${includes})
    endif()
endwhile()
list(FILTER seen INCLUDE REGEX "^(models|platforms)/")
foreach(header ${seen})
    get_filename_component(folder ${header} DIRECTORY)
    file(INSTALL ${ASCSIM_SOURCE}/${header} DESTINATION ${CMAKE_INSTALL_PREFIX}/include/ascsim/${folder})
endforeach()
