// A local memory behind one read port of the unit under test.
module ascsim_sram_reader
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
    output logic               rvalid,
    output logic [8*BYTES-1:0] rdata
);
  always @(posedge clk) begin
    ready  <= !stalls();
    rvalid <= rst_n && valid && ready;
    if (rst_n && valid && ready) rdata <= (8 * BYTES)'(ascsim_get(memories, SPACE, 64'(addr), BYTES));
  end
endmodule
