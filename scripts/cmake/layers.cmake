# ascsim_layer(NAME FOLDER [LINKS ...]): the sources under FOLDER as the object library ascsim_NAME.
# Object libraries keep every file, so instruction families can register themselves.
function(ascsim_layer name folder)
    cmake_parse_arguments(ARG "" "" "LINKS" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    add_library(ascsim_${name} OBJECT ${sources})
    target_include_directories(ascsim_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(ascsim_${name} PUBLIC ${ARG_LINKS})
endfunction()

# Gives the build folder the layout of an installation, so that tools find their files relative to themselves.
function(ascsim_expose source destination)
    set_property(GLOBAL APPEND PROPERTY ASCSIM_EXPOSED ${source} ${destination})
    get_filename_component(parent ${PROJECT_BINARY_DIR}/${destination} DIRECTORY)
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${destination} SYMBOLIC)
endfunction()
