# Loops stay loops: sixteen copies of a float adder would only slow the build.
set(arguments -Wall --unroll-count 4)
set(fixpipe sample_float_pkg.sv sample_fifo.sv sample_fixpipe.sv)
set(vector sample_float_pkg.sv sample_alu_pkg.sv sample_fifo.sv sample_vector.sv)

add_custom_target(ascsim_rtl)
foreach(unit fixpipe vector)
    ascsim_add_rtl_unit(ascsim_rtl_${unit} TOP sample_${unit} SOURCES ${${unit}} VERILATOR_ARGS ${arguments})
    ascsim_add_rtl_bench(ascsim-${unit}-bench TOP ${unit}_bench SOURCES ${${unit}} ${unit}_bench.sv
                         VERILATOR_ARGS --unroll-count 4)
    target_compile_options(ascsim_rtl_${unit} PRIVATE -O1)
    target_compile_options(ascsim-${unit}-bench PRIVATE -O0)
    add_dependencies(ascsim_rtl ascsim_rtl_${unit} ascsim-${unit}-bench)
endforeach()
target_compile_options(ascsim_verilated PRIVATE -O1)
