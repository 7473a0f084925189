// Global memory behind the AXI4 write channels of the unit under test. It takes one INCR burst at a time.
module ascsim_axi_writer
  import ascsim_command_pkg::*;
  import ascsim_dpi_pkg::*;
  import ascsim_replay_pkg::*;
#(
    parameter int BYTES = 64
) (
    input  logic               clk,
    input  logic               rst_n,
    input  logic               awvalid,
    output logic               awready,
    input  logic [       47:0] awaddr,
    input  logic [        7:0] awlen,
    input  logic [        2:0] awsize,
    input  logic [        1:0] awburst,
    input  logic               wvalid,
    output logic               wready,
    input  logic [8*BYTES-1:0] wdata,
    input  logic [  BYTES-1:0] wstrb,
    input  logic               wlast,
    output logic               bvalid,
    input  logic               bready
);
  logic open, stalled;
  logic [47:0] address;
  logic [7:0] further_beats;
  logic [2:0] size;

  assign awready = !open && !bvalid && !stalled;
  assign wready  = open && !stalled;

  always @(posedge clk) begin
    stalled <= stalls();
    if (!rst_n) begin
      {open, bvalid} <= '0;
    end else if (awvalid && awready) begin
      check_burst(awaddr, awlen, awsize, awburst);
      {open, address, further_beats, size} <= {1'b1, awaddr, awlen, awsize};
    end else if (wvalid && wready) begin
      if (wlast != (further_beats == '0)) fail("WLAST does not mark the last beat of its burst");
      write_word(SPACE_GM, 64'(address) & ~(64'(BYTES) - 1), chunk_t'(wdata), CHUNK_BYTES'(wstrb), BYTES);
      address <= ((address >> size) + 48'd1) << size;
      further_beats <= further_beats - 8'd1;
      {open, bvalid} <= {!wlast, wlast};
    end else if (bready) begin
      bvalid <= 1'b0;
    end
  end
endmodule
