// Replays a recording against the sample FixPipe, or against another module with its pins.
`ifndef FIXPIPE
`define FIXPIPE sample_fixpipe
`endif

module fixpipe_bench;
  import ascsim_command_pkg::*;

  logic clk, rst_n, cmd_valid, cmd_ready, cmd_supported, done;
  command_t cmd_data;
  logic l0c_rd_valid, l0c_rd_ready, l0c_rd_rvalid;
  logic [31:0] l0c_rd_addr;
  logic [511:0] l0c_rd_rdata, m_axi_wdata;
  logic m_axi_awvalid, m_axi_awready, m_axi_wvalid, m_axi_wready, m_axi_wlast, m_axi_bvalid, m_axi_bready;
  logic [47:0] m_axi_awaddr;
  logic [7:0] m_axi_awlen;
  logic [2:0] m_axi_awsize;
  logic [1:0] m_axi_awburst;
  logic [63:0] m_axi_wstrb;

  ascsim_replay_driver #(.UNIT("fixpipe")) driver (.*);
  `FIXPIPE unit (.*);
  ascsim_sram_reader #(.SPACE(SPACE_L0C), .BYTES(64)) l0c (
      .clk, .rst_n, .valid(l0c_rd_valid), .ready(l0c_rd_ready), .addr(l0c_rd_addr), .rvalid(l0c_rd_rvalid),
      .rdata(l0c_rd_rdata));
  ascsim_axi_writer #(.BYTES(64)) gm (
      .clk, .rst_n, .awvalid(m_axi_awvalid), .awready(m_axi_awready), .awaddr(m_axi_awaddr), .awlen(m_axi_awlen),
      .awsize(m_axi_awsize), .awburst(m_axi_awburst), .wvalid(m_axi_wvalid), .wready(m_axi_wready),
      .wdata(m_axi_wdata), .wstrb(m_axi_wstrb), .wlast(m_axi_wlast), .bvalid(m_axi_bvalid), .bready(m_axi_bready));
endmodule
