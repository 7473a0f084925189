# find_package(tikicpulib), for projects that debug on the CPU. It comes after project().
# The sources of a target that links tikicpulib::SOC are compiled by ascsim-cc, for that SoC.
find_path(ASCSIM_ASC_DIR ASCConfig.cmake NO_DEFAULT_PATH
    PATHS "${CMAKE_CURRENT_LIST_DIR}/../../../../../lib/cmake/ASC" "${CMAKE_CURRENT_LIST_DIR}/../ASC")
include("${ASCSIM_ASC_DIR}/ascendc.cmake")

file(GLOB socs RELATIVE "${ASCSIM_ROOT}/share/ascsim/socs" "${ASCSIM_ROOT}/share/ascsim/socs/*.toml")
list(TRANSFORM socs REPLACE "\\.toml$" "")
foreach(soc ${socs})
    string(TOLOWER ${soc} lower)
    foreach(name tikicpulib::${soc} tikicpulib::${lower})
        if(NOT TARGET ${name})
            add_library(${name} INTERFACE IMPORTED)
            set_target_properties(${name} PROPERTIES
                INTERFACE_LINK_LIBRARIES ascendcl
                INTERFACE_COMPILE_DEFINITIONS "ASCENDC_CPU_DEBUG=1;__CCE_KT_TEST__=1"
                INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:ASC>:--npu-soc=${soc}>")
        endif()
    endforeach()
endforeach()

function(ascsim_adopt_cpu_kernels)
    get_directory_property(targets BUILDSYSTEM_TARGETS)
    foreach(target ${targets})
        get_target_property(libraries ${target} LINK_LIBRARIES)
        if(libraries MATCHES "tikicpulib::")
            get_target_property(sources ${target} SOURCES)
            list(FILTER sources INCLUDE REGEX "\\.(cpp|cc|cxx)$")
            set_source_files_properties(${sources} PROPERTIES LANGUAGE ASC)
        endif()
    endforeach()
endfunction()
cmake_language(DEFER CALL ascsim_adopt_cpu_kernels)
