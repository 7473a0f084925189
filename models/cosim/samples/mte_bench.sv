// Replays a recording of MTE2 or MTE3 against the sample MTE.
module mte_bench;
  import ascsim_command_pkg::*;

  logic clk, rst_n, cmd_valid, cmd_ready, cmd_supported, done, error;
  command_t cmd_data;
  logic m_axi_arvalid, m_axi_arready, m_axi_rvalid, m_axi_rready;
  logic m_axi_awvalid, m_axi_awready, m_axi_wvalid, m_axi_wready, m_axi_wlast, m_axi_bvalid, m_axi_bready;
  logic [47:0] m_axi_araddr, m_axi_awaddr;
  logic [7:0] m_axi_arlen, m_axi_awlen;
  logic [2:0] m_axi_arsize, m_axi_awsize;
  logic [1:0] m_axi_arid, m_axi_rid, m_axi_awid, m_axi_arburst, m_axi_awburst;
  logic ub_rd_valid, ub_rd_ready, ub_rd_rvalid, ub_wr_valid, ub_wr_ready, l1_wr_valid, l1_wr_ready;
  logic [31:0] m_axi_wstrb, ub_rd_addr, ub_wr_addr, ub_wr_strb, l1_wr_addr, l1_wr_strb;
  logic [255:0] m_axi_rdata, m_axi_wdata, ub_rd_rdata, ub_wr_data, l1_wr_data;

  ascsim_replay_driver #(.UNIT("mte")) driver (.*);
  sample_mte unit (.m_axi_rresp(2'b00), .m_axi_bresp(2'b00), .m_axi_bid(2'b00), .*);
  ascsim_axi_reader #(.BYTES(32), .ID_BITS(2)) gm_source (
      .clk, .rst_n, .arvalid(m_axi_arvalid), .arready(m_axi_arready), .arid(m_axi_arid), .araddr(m_axi_araddr),
      .arlen(m_axi_arlen), .arsize(m_axi_arsize), .arburst(m_axi_arburst), .rvalid(m_axi_rvalid),
      .rready(m_axi_rready), .rid(m_axi_rid), .rdata(m_axi_rdata), .rlast());
  ascsim_axi_writer #(.BYTES(32)) gm_destination (
      .clk, .rst_n, .awvalid(m_axi_awvalid), .awready(m_axi_awready), .awaddr(m_axi_awaddr), .awlen(m_axi_awlen),
      .awsize(m_axi_awsize), .awburst(m_axi_awburst), .wvalid(m_axi_wvalid), .wready(m_axi_wready),
      .wdata(m_axi_wdata), .wstrb(m_axi_wstrb), .wlast(m_axi_wlast), .bvalid(m_axi_bvalid), .bready(m_axi_bready));
  ascsim_sram_reader #(.SPACE(SPACE_UB), .BYTES(32)) ub_source (
      .clk, .rst_n, .valid(ub_rd_valid), .ready(ub_rd_ready), .addr(ub_rd_addr), .rvalid(ub_rd_rvalid),
      .rdata(ub_rd_rdata));
  ascsim_sram_writer #(.SPACE(SPACE_UB), .BYTES(32)) ub_destination (
      .clk, .rst_n, .valid(ub_wr_valid), .ready(ub_wr_ready), .addr(ub_wr_addr), .data(ub_wr_data), .strb(ub_wr_strb));
  ascsim_sram_writer #(.SPACE(SPACE_L1), .BYTES(32)) l1_destination (
      .clk, .rst_n, .valid(l1_wr_valid), .ready(l1_wr_ready), .addr(l1_wr_addr), .data(l1_wr_data), .strb(l1_wr_strb));
endmodule
