# For projects in the older style, which include this file and call ascendc_library after project().
get_filename_component(ASC_DIR "${CMAKE_CURRENT_LIST_DIR}" ABSOLUTE)
include("${ASC_DIR}/ASCConfig.cmake")
enable_language(ASC)

# Kernels in a library, with a header aclrtlaunch_KERNEL.h for each.
function(ascendc_library target kind)
    set(headers "${CMAKE_BINARY_DIR}/include/${target}")
    set(flags --launch-headers=${headers})
    if(SOC_VERSION)
        list(APPEND flags --npu-soc=${SOC_VERSION})
    endif()
    add_library(${target} ${kind} ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
    target_compile_options(${target} PRIVATE ${flags})
    target_include_directories(${target} PUBLIC "${headers}")
    target_link_libraries(${target} PUBLIC ascendcl)

    # Host sources may compile before the library does, so the headers get a step of their own.
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    add_custom_command(OUTPUT "${headers}/stamp"
        COMMAND "${CMAKE_ASC_COMPILER}" ${flags} "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
            "-I$<JOIN:${folders},;-I>" -E ${ARGN} -o "${headers}/stamp"
        DEPENDS ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${target}_launch_headers DEPENDS "${headers}/stamp")
    add_dependencies(${target} ${target}_launch_headers)
endfunction()
