add_executable(ascsim_generate_formats main.cpp systemverilog.cpp)
target_link_libraries(ascsim_generate_formats PRIVATE ascsim_spec ascsim_numerics ascsim_isa ascsim_execute ascsim_capi
                                                      ascsim_loader)
target_compile_options(ascsim_generate_formats PRIVATE -O0)
# One level below the build folder, like bin/, so that the loader finds the products.
set_target_properties(ascsim_generate_formats PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/platforms)
