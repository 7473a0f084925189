option(ASCSIM_UNITY "Compile some layers as one file each: the model runs faster, and a small edit builds slower" ON)
function(ascsim_unity target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${ASCSIM_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# ascsim_layer(NAME FOLDER [UNITY] [EXCEPT SUBFOLDER] [LINKS ...]): the sources under FOLDER as the object library ascsim_NAME.
# Object libraries keep every file, so instruction families can register themselves.
# UNITY compiles the sources as one file. The headers are then read once, and calls between the sources are inlined.
function(ascsim_layer name folder)
    cmake_parse_arguments(ARG "UNITY" "EXCEPT" "LINKS" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    if(ARG_EXCEPT)
        list(FILTER sources EXCLUDE REGEX "/${folder}/${ARG_EXCEPT}/[^/]*$")
    endif()
    add_library(ascsim_${name} OBJECT ${sources})
    target_include_directories(ascsim_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(ascsim_${name} PUBLIC ${ARG_LINKS})
    if(ARG_UNITY)
        ascsim_unity(ascsim_${name})
    endif()
endfunction()

# Gives the build folder the layout of an installation, so that tools find their files relative to themselves.
function(ascsim_expose source destination)
    set_property(GLOBAL APPEND PROPERTY ASCSIM_EXPOSED ${source} ${destination})
    get_filename_component(parent ${PROJECT_BINARY_DIR}/${destination} DIRECTORY)
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${destination} SYMBOLIC)
endfunction()
