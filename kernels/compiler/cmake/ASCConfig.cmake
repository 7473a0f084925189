# find_package(ASC): makes ASC a CMake language whose compiler is ascsim-cc. It may come before project().
get_filename_component(ASCSIM_ROOT "${ASC_DIR}/../../.." ABSOLUTE)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# Projects find acl/acl.h below this folder, which the vendor's set_env.sh would name.
if(NOT DEFINED ENV{ASCEND_HOME_PATH})
    set(ENV{ASCEND_HOME_PATH} "${ASCSIM_ROOT}")
endif()

# libascsim does the work of all the vendor's libraries. Plain C++ sources get it, and its headers, through them.
include("${CMAKE_CURRENT_LIST_DIR}/vendor_libraries.cmake")
# A project may well have a target of its own by this name.
list(REMOVE_ITEM ASCSIM_VENDOR_LIBRARIES graph)
foreach(library ${ASCSIM_VENDOR_LIBRARIES} host_intf_pub)
    if(NOT TARGET ${library})
        add_library(${library} INTERFACE IMPORTED)
        set_target_properties(${library} PROPERTIES
            INTERFACE_LINK_LIBRARIES "${ASCSIM_ROOT}/lib/libascsim.so"
            INTERFACE_INCLUDE_DIRECTORIES "$<$<NOT:$<COMPILE_LANGUAGE:ASC>>:${ASCSIM_ROOT}/include;${ASCSIM_ROOT}/include/ascsim;${ASCSIM_ROOT}/include/ascendc;${ASCSIM_ROOT}/include/ascendc/highlevel_api;${ASCSIM_ROOT}/include/ascendc/basic_api/interface;${ASCSIM_ROOT}/include/ascendc/compat;${ASCSIM_ROOT}/include/forward>")
    endif()
endforeach()

function(ascendc_compile_definitions target)
    target_compile_definitions(${target} ${ARGN})
endfunction()

function(ascendc_compile_options target)
    target_compile_options(${target} ${ARGN})
endfunction()

function(ascendc_include_directories target)
    target_include_directories(${target} ${ARGN})
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/operator_package.cmake")
