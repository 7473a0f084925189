# Every build runs the parsers on their seeds. A build with clang's sanitizers also has the fuzzer.
set(includes ${PROJECT_SOURCE_DIR}/kernels/acl/include ${PROJECT_SOURCE_DIR}/kernels/ascendc
    ${PROJECT_SOURCE_DIR}/kernels/ascendc/compat)
target_sources(ascsim_tests PRIVATE parsers.cpp)
set_source_files_properties(parsers.cpp TARGET_DIRECTORY ascsim_tests PROPERTIES INCLUDE_DIRECTORIES "${includes}")
set_source_files_properties(seeds_test.cpp TARGET_DIRECTORY ascsim_tests
                            PROPERTIES COMPILE_DEFINITIONS ASCSIM_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

if(ASCSIM_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Without SystemC, so that it builds and starts quickly.
    set(parts models/output/comparison.cpp models/output/selection.cpp models/analysis/source_text.cpp
        platforms/device/baseline.cpp platforms/device/options.cpp platforms/device/saved_json.cpp
        kernels/workloads/decoder.cpp kernels/workloads/topology.cpp kernels/workloads/workload.cpp kernels/acl/operators/elements.cpp
        kernels/acl/operators/literal.cpp kernels/acl/operators/npy.cpp)
    list(TRANSFORM parts PREPEND ${PROJECT_SOURCE_DIR}/)
    add_executable(ascsim-fuzzer fuzzer.cpp parsers.cpp ${parts})
    set(layers ascsim_spec ascsim_isa ascsim_execute ascsim_capi ascsim_loader ascsim_driver)
    target_link_libraries(ascsim-fuzzer PRIVATE ${layers} ascsim_numerics Boost::json Boost::program_options fmt::fmt)
    target_include_directories(ascsim-fuzzer PRIVATE ${includes})
    target_link_options(ascsim-fuzzer PRIVATE -fsanitize=fuzzer)
    foreach(target ascsim-fuzzer ${layers})
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    foreach(target ascsim-fuzzer ascsim_spec ascsim_capi ascsim_driver)
        target_compile_options(${target} PRIVATE -O1)
    endforeach()
endif()
