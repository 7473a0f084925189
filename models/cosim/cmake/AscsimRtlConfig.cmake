# find_package(AscsimRtl) gives two functions. Both need Verilator 5.
#
#   ascsim_add_rtl_unit(NAME TOP module SOURCES file... [INCLUDE_DIRS dir...] [VERILATOR_ARGS argument...])
#       The plug-in libNAME.so, for `ascsim run --rtl UNIT=libNAME.so`.
#   ascsim_add_rtl_bench(NAME TOP module SOURCES file... [INCLUDE_DIRS dir...] [VERILATOR_ARGS argument...])
#       The program NAME from a SystemVerilog bench, with the DPI package and the parts of the replay bench.
#
# The sources of both may import ascsim_command_pkg.
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
set_property(GLOBAL PROPERTY ASCSIM_RTL_ROOT ${root})

find_program(ASCSIM_VERILATOR verilator HINTS ENV VERILATOR_ROOT PATH_SUFFIXES bin)
if(NOT ASCSIM_VERILATOR)
    set(AscsimRtl_FOUND FALSE)
    set(AscsimRtl_NOT_FOUND_MESSAGE "Verilator is missing: install it (Debian: apt install verilator)")
    return()
endif()

# Verilator's run-time library, compiled once for all units and benches.
function(_ascsim_add_verilated_runtime)
    execute_process(COMMAND ${ASCSIM_VERILATOR} --getenv VERILATOR_ROOT OUTPUT_VARIABLE home
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    find_package(Threads REQUIRED)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/ascsim_verilated.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT
         "#include <verilated.cpp>\n#include <verilated_threads.cpp>\n#include <verilated_vcd_c.cpp>\n#include <verilated_dpi.cpp>\n#include <verilated_cov.cpp>\n")
    add_library(ascsim_verilated STATIC EXCLUDE_FROM_ALL ${source})
    target_include_directories(ascsim_verilated SYSTEM PUBLIC ${home}/include ${home}/include/vltstd)
    target_compile_definitions(ascsim_verilated PUBLIC VL_TIME_CONTEXT)
    target_compile_features(ascsim_verilated PUBLIC cxx_std_17)
    target_compile_options(ascsim_verilated PRIVATE -w)
    target_link_libraries(ascsim_verilated PUBLIC Threads::Threads)
    set_target_properties(ascsim_verilated PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

# Verilator runs at build time, since the command package may itself be generated then.
function(_ascsim_verilate target kind)
    cmake_parse_arguments(ARG "" "TOP" "SOURCES;INCLUDE_DIRS;VERILATOR_ARGS" ${ARGN})
    if(NOT ARG_TOP OR NOT ARG_SOURCES OR ARG_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "ascsim_add_rtl_${kind}(${target} ...): write TOP module SOURCES file...")
    endif()
    if(NOT TARGET ascsim_verilated)
        _ascsim_add_verilated_runtime()
    endif()
    get_property(root GLOBAL PROPERTY ASCSIM_RTL_ROOT)
    set(sources ${root}/share/ascsim/sv/ascsim_command_pkg.sv)
    set(arguments --trace --no-trace-params --trace-max-width 4096)
    if(kind STREQUAL bench)
        list(APPEND sources ${root}/share/ascsim/sv/ascsim_dpi_pkg.sv ${root}/share/ascsim/sv/bench/ascsim_replay_pkg.sv)
        set(arguments --timing --main -y ${root}/share/ascsim/sv/bench)
    endif()
    foreach(source ${ARG_SOURCES})
        get_filename_component(source ${source} ABSOLUTE)
        list(APPEND sources ${source})
    endforeach()
    foreach(folder ${ARG_INCLUDE_DIRS})
        get_filename_component(folder ${folder} ABSOLUTE)
        list(APPEND arguments -y ${folder})
    endforeach()
    # Verilator cuts a file's name at a space, and then finds that it differs from the module's.
    if(sources MATCHES " ")
        list(APPEND ARG_VERILATOR_ARGS -Wno-DECLFILENAME)
    endif()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.verilated)
    set(assemble ${root}/lib/cmake/AscsimRtl/assemble.cmake)
    set(template ${root}/include/ascsim/models/cosim/plugin/verilated_plugin.cpp.in)
    add_custom_command(
        OUTPUT ${folder}/all.cpp
        COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
        COMMAND ${ASCSIM_VERILATOR} --cc --assert --prefix Vunit --Mdir ${folder} --top-module ${ARG_TOP} ${arguments}
                ${ARG_VERILATOR_ARGS} ${sources}
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DKIND=${kind} -DTOP=${ARG_TOP} -DTEMPLATE=${template} -P ${assemble}
        DEPENDS ${sources} ${assemble} ${template}
        DEPFILE ${folder}/all.d
        COMMENT "Verilating ${ARG_TOP}" VERBATIM)
    target_sources(${target} PRIVATE ${folder}/all.cpp)
    target_include_directories(${target} PRIVATE ${folder} ${root}/include)
    # Verilator's signed arithmetic counts on wrapping round.
    target_compile_options(${target} PRIVATE -w -fwrapv)
    target_link_libraries(${target} PRIVATE ascsim_verilated)
    if(TARGET ascsim_command_format)
        add_dependencies(${target} ascsim_command_format)
    endif()
endfunction()

function(ascsim_add_rtl_unit name)
    add_library(${name} MODULE)
    _ascsim_verilate(${name} unit ${ARGN})
    # Every plug-in has its own copy of the same class names.
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
    target_link_options(${name} PRIVATE LINKER:--wrap=__cxa_atexit,--wrap=__cxa_thread_atexit)
endfunction()

function(ascsim_add_rtl_bench name)
    add_executable(${name})
    _ascsim_verilate(${name} bench ${ARGN})
    set_target_properties(${name} PROPERTIES CXX_STANDARD 20)
    get_property(root GLOBAL PROPERTY ASCSIM_RTL_ROOT)
    target_link_libraries(${name} PRIVATE $<IF:$<TARGET_EXISTS:ascsim_c>,ascsim_c,${root}/lib/libascsim_c.so>)
endfunction()
