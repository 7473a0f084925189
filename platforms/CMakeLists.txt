ascsim_layer(loader loader LINKS ascsim_spec tomlplusplus::tomlplusplus)
ascsim_layer(device device LINKS ascsim_chip ascsim_check ascsim_output ascsim_loader Boost::program_options)
# Glue that runs once per process: optimising it only slows the build.
target_compile_options(ascsim_loader PRIVATE -O1)
ascsim_layer(cli cli LINKS ascsim_loader ascsim::systemc Boost::json fmt::fmt)
target_compile_options(ascsim_cli PRIVATE -O0)
set_source_files_properties(loader/installation.cpp PROPERTIES COMPILE_DEFINITIONS ASCSIM_VERSION="${PROJECT_VERSION}")

add_subdirectory(formats)

add_executable(ascsim_command)
target_link_libraries(ascsim_command PRIVATE ascsim_cli ascsim_driver ascsim Boost::json)
set_target_properties(ascsim_command PROPERTIES OUTPUT_NAME ascsim)
add_dependencies(ascsim_command ascsim-cc)

ascsim_expose(platforms include/ascsim/platforms)
ascsim_expose(platforms/products share/ascsim/products)
ascsim_expose(platforms/socs share/ascsim/socs)
ascsim_expose(platforms/sweep share/ascsim/tools/ascsim_sweep)
