// A local memory behind one write port of the unit under test.
module ascsim_sram_writer
  import ascsim_dpi_pkg::*;
  import ascsim_replay_pkg::*;
#(
    parameter logic [7:0] SPACE = 0,
    parameter int BYTES = 32
) (
    input  logic               clk,
    input  logic               rst_n,
    input  logic               valid,
    output logic               ready,
    input  logic [       31:0] addr,
    input  logic [8*BYTES-1:0] data,
    input  logic [  BYTES-1:0] strb
);
  always @(posedge clk) begin
    ready <= !stalls();
    if (rst_n && valid && ready) write_word(SPACE, 64'(addr), chunk_t'(data), CHUNK_BYTES'(strb), BYTES);
  end
endmodule
