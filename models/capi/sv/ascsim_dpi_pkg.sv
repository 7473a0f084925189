// The C library (ascsim.h) for SystemVerilog. Link the simulation against libascsim_c.
// The imports return null or -1 on failure; the ascsim_get and ascsim_put helpers end the simulation instead.
package ascsim_dpi_pkg;
  import ascsim_command_pkg::*;

  localparam int CHUNK_BYTES = 512;
  typedef bit [8*CHUNK_BYTES-1:0] chunk_t;  // the byte at the lowest address is bits 7:0

  import "DPI-C" function string ascsim_error();
  import "DPI-C" function int unsigned ascsim_format_fingerprint();

  import "DPI-C" function chandle ascsim_open(input string platform);
  import "DPI-C" function void ascsim_close(input chandle model);
  import "DPI-C" function int ascsim_write(
      input chandle model, input int space, input longint unsigned address, input chunk_t data,
      input longint unsigned bytes);
  import "DPI-C" function int ascsim_read(
      input chandle model, input int space, input longint unsigned address, inout chunk_t data,
      input longint unsigned bytes);
  import "DPI-C" function int ascsim_execute(input chandle model, input bit [COMMAND_BITS-1:0] command);
  import "DPI-C" function int ascsim_written(
      input chandle model, input int index, output int space, output longint unsigned address,
      output longint unsigned bytes);

  import "DPI-C" function chandle ascsim_recording_open(input string path);
  import "DPI-C" function void ascsim_recording_close(input chandle recording);
  import "DPI-C" function string ascsim_recording_unit(input chandle recording);
  import "DPI-C" function chandle ascsim_recording_model(input chandle recording);
  import "DPI-C" function int ascsim_recording_next(input chandle recording, output bit [COMMAND_BITS-1:0] command);
  import "DPI-C" function string ascsim_recording_origin(input chandle recording);
  import "DPI-C" function int ascsim_recording_load(input chandle recording);
  import "DPI-C" function int ascsim_recording_output(
      input chandle recording, input int index, output int space, output longint unsigned address,
      output longint unsigned bytes);
  import "DPI-C" function int ascsim_recording_output_byte(
      input chandle recording, input int index, input longint unsigned offset);

  // Passes a result on, unless it is a failure.
  function automatic int ascsim_checked(input int result);
    if (result < 0) $fatal(1, "%s", ascsim_error());
    return result;
  endfunction

  function automatic chunk_t ascsim_get(input chandle model, input logic [7:0] space, input longint unsigned address,
                                        input int unsigned bytes);
    chunk_t data = '0;
    if (bytes > CHUNK_BYTES) $fatal(1, "ascsim_get moves at most %0d bytes, not %0d", CHUNK_BYTES, bytes);
    else if (ascsim_read(model, int'(space), address, data, 64'(bytes)) < 0) $fatal(1, "%s", ascsim_error());
    return data;
  endfunction

  function automatic void ascsim_put(input chandle model, input logic [7:0] space, input longint unsigned address,
                                     input chunk_t data, input int unsigned bytes);
    if (bytes > CHUNK_BYTES) $fatal(1, "ascsim_put moves at most %0d bytes, not %0d", CHUNK_BYTES, bytes);
    else if (ascsim_write(model, int'(space), address, data, 64'(bytes)) < 0) $fatal(1, "%s", ascsim_error());
  endfunction
endpackage
