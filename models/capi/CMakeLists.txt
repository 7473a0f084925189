file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascsim_capi OBJECT ${sources})
target_link_libraries(ascsim_capi PUBLIC ascsim_execute PRIVATE Boost::headers)

set(header ${PROJECT_BINARY_DIR}/include/ascsim/command_format.h)
set(package ${PROJECT_BINARY_DIR}/share/ascsim/sv/ascsim_command_pkg.sv)
set(products ${CMAKE_CURRENT_BINARY_DIR}/products.cpp)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/ascsim ${PROJECT_BINARY_DIR}/share/ascsim/sv)
file(GLOB product_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/platforms/products/*.toml)
# The generator leaves an unchanged file alone, so RTL is rebuilt only when the format changes.
add_custom_command(OUTPUT formats.stamp BYPRODUCTS ${header} ${package} ${products}
                   COMMAND ascsim_generate_formats ${header} ${package} ${products}
                   COMMAND ${CMAKE_COMMAND} -E touch formats.stamp
                   DEPENDS ascsim_generate_formats ${product_files}
                   COMMENT "Generating the command format" VERBATIM)
add_custom_target(ascsim_command_format DEPENDS formats.stamp)

add_library(ascsim_c SHARED library/c_api.cpp ${products})
add_dependencies(ascsim_c ascsim_command_format)
target_link_libraries(ascsim_c PRIVATE ascsim_spec ascsim_numerics ascsim_isa ascsim_execute ascsim_capi)
target_link_options(ascsim_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map)
if(NOT ASCSIM_SANITIZE)
    target_link_options(ascsim_c PRIVATE LINKER:--no-undefined)
endif()

ascsim_expose(models/capi/ascsim.h include/ascsim/ascsim.h)
ascsim_expose(models/capi/sv/ascsim_dpi_pkg.sv share/ascsim/sv/ascsim_dpi_pkg.sv)
ascsim_expose(models/capi/sv/bench share/ascsim/sv/bench)
