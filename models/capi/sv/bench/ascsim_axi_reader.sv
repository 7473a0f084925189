// Global memory behind the AXI4 read channels of the unit under test. It takes one INCR burst at a time.
module ascsim_axi_reader
  import ascsim_command_pkg::*;
  import ascsim_dpi_pkg::*;
  import ascsim_replay_pkg::*;
#(
    parameter int BYTES   = 64,
    parameter int ID_BITS = 1
) (
    input  logic               clk,
    input  logic               rst_n,
    input  logic               arvalid,
    output logic               arready,
    input  logic [ID_BITS-1:0] arid,
    input  logic [       47:0] araddr,
    input  logic [        7:0] arlen,
    input  logic [        2:0] arsize,
    input  logic [        1:0] arburst,
    output logic               rvalid,
    input  logic               rready,
    output logic [ID_BITS-1:0] rid,
    output logic [8*BYTES-1:0] rdata,
    output logic               rlast
);
  logic open, stalled;
  logic [47:0] address;
  logic [7:0] further_beats;
  logic [2:0] size;

  assign arready = !open && !rvalid && !stalled;

  always @(posedge clk) begin
    stalled <= stalls();
    if (!rst_n) begin
      {open, rvalid} <= '0;
    end else if (arvalid && arready) begin
      check_burst(araddr, arlen, arsize, arburst);
      {open, rid, address, further_beats, size} <= {1'b1, arid, araddr, arlen, arsize};
    end else if (open && !stalled && (!rvalid || rready)) begin
      rdata <= (8 * BYTES)'(ascsim_get(memories, SPACE_GM, 64'(address) & ~(64'(BYTES) - 1), BYTES));
      address <= ((address >> size) + 48'd1) << size;
      further_beats <= further_beats - 8'd1;
      {open, rvalid, rlast} <= {further_beats != '0, 1'b1, further_beats == '0};
    end else if (rready) begin
      rvalid <= 1'b0;
    end
  end
endmodule
