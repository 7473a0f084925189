# The sample FixPipe with bugs that a plusarg switches on, as a plug-in and in the replay bench;
# a unit for micro-operations; an MTE3 that can raise done too early; and a memory with a wrong bit.
set(samples ${PROJECT_SOURCE_DIR}/models/cosim/samples)
set(sources ${samples}/sample_float_pkg.sv ${samples}/sample_fifo.sv ${samples}/sample_fixpipe.sv faulty_fixpipe.sv)
ascsim_add_rtl_unit(faulty_fixpipe TOP faulty_fixpipe SOURCES ${sources} VERILATOR_ARGS --unroll-count 4)
ascsim_add_rtl_bench(faulty_fixpipe_bench TOP fixpipe_bench SOURCES ${sources} ${samples}/fixpipe_bench.sv
                     VERILATOR_ARGS --unroll-count 4 -DFIXPIPE=faulty_fixpipe)
ascsim_add_rtl_unit(register_xor TOP register_xor SOURCES register_xor.sv)
ascsim_add_rtl_unit(early_mte3 TOP mte3 SOURCES ${PROJECT_SOURCE_DIR}/sc_tests/cases/rtl/early-done/mte3.sv)
ascsim_add_rtl_unit(forgetful_ub TOP forgetful_ub SOURCES forgetful_ub.sv)
target_compile_options(forgetful_ub PRIVATE -O0)
target_compile_options(early_mte3 PRIVATE -O0)
target_compile_options(register_xor PRIVATE -O0)
target_compile_options(faulty_fixpipe PRIVATE -O0)
target_compile_options(faulty_fixpipe_bench PRIVATE -O0)
set_target_properties(faulty_fixpipe faulty_fixpipe_bench register_xor early_mte3 forgetful_ub PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
