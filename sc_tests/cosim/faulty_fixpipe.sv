// The sample FixPipe with one seeded bug, chosen by +bug=NAME. It strikes from command +first=N on, counted from 0.
module faulty_fixpipe
  import ascsim_command_pkg::*;
(
    input  logic         clk,
    input  logic         rst_n,
    input  logic         cmd_valid,
    output logic         cmd_ready,
    input  command_t     cmd_data,
    output logic         cmd_supported,
    output logic         done,
    output logic         l0c_rd_valid,
    input  logic         l0c_rd_ready,
    output logic [ 31:0] l0c_rd_addr,
    input  logic         l0c_rd_rvalid,
    input  logic [511:0] l0c_rd_rdata,
    output logic         m_axi_awvalid,
    input  logic         m_axi_awready,
    output logic [ 47:0] m_axi_awaddr,
    output logic [  7:0] m_axi_awlen,
    output logic [  2:0] m_axi_awsize,
    output logic [  1:0] m_axi_awburst,
    output logic         m_axi_wvalid,
    input  logic         m_axi_wready,
    output logic [511:0] m_axi_wdata,
    output logic [ 63:0] m_axi_wstrb,
    output logic         m_axi_wlast,
    input  logic         m_axi_bvalid,
    output logic         m_axi_bready
);
  typedef enum int {
    none, rounding, last_beat, stride, wlast, hang, stray, slow, page, burst_type, beat_size, lanes, valid_drops,
    data_changes, unaligned_word, wild_read, early_done, extra_done, endless, stops
  } bug_t;

  bug_t chosen = none;
  int first = 0, accepted = 0, cycle = 0;
  initial begin
    string name;
    if ($value$plusargs("bug=%s", name) != 0) begin
      while (chosen.name() != name && chosen != stops) chosen = chosen.next();
      if (chosen.name() != name) $fatal(1, "no bug is called %s", name);
    end
    if ($value$plusargs("first=%d", first) == 0) first = 0;
  end

  // A command that is on offer is not counted yet.
  bug_t bug, offered_bug;
  assign bug = accepted > first ? chosen : none;
  assign offered_bug = accepted >= first ? chosen : none;

  command_t command;
  always_comb begin
    command = cmd_data;
    if (offered_bug == stride) command[FIXPIPE_SOURCE_STRIDE_LSB+:16] = cmd_data[FIXPIPE_SOURCE_STRIDE_LSB+:16] - 16'd1;
    if (offered_bug == stray) command[FIXPIPE_M_LSB+:16] = cmd_data[FIXPIPE_M_LSB+:16] + 16'd1;
  end

  logic finished, rd_valid, rd_pending, awvalid, wlast_out;
  logic [31:0] rd_addr;
  logic [47:0] awaddr;
  logic [7:0] awlen;
  logic [2:0] awsize;
  logic [1:0] awburst;
  logic [511:0] wdata;
  logic [63:0] wstrb;
  wire rd_open = bug != slow || cycle % 16 == 0 || rd_pending;

  sample_fixpipe sample (
      .cmd_data(command), .done(finished), .l0c_rd_valid(rd_valid), .l0c_rd_ready(l0c_rd_ready && rd_open),
      .l0c_rd_addr(rd_addr), .l0c_rd_rvalid(l0c_rd_rvalid && bug != endless),
      // Without the bits that a half has no room for, rounding truncates.
      .l0c_rd_rdata(bug == rounding ? l0c_rd_rdata & {16{32'hffff_e000}} : l0c_rd_rdata),
      .m_axi_awvalid(awvalid), .m_axi_awready(m_axi_awready && m_axi_awvalid), .m_axi_awaddr(awaddr), .m_axi_awlen(awlen),
      .m_axi_awsize(awsize), .m_axi_awburst(awburst), .m_axi_wdata(wdata), .m_axi_wstrb(wstrb), .m_axi_wlast(wlast_out),
      .m_axi_bvalid(m_axi_bvalid && bug != hang), .*);

  assign done = finished || (bug == early_done && m_axi_wvalid) || (offered_bug == extra_done && cycle % 2 == 1);
  assign l0c_rd_valid = (rd_valid && rd_open) || bug == endless;
  assign l0c_rd_addr = bug == unaligned_word ? rd_addr + 32'd4 : bug == wild_read ? 32'h4000_0000 : rd_addr;
  assign m_axi_awvalid = awvalid && (bug != valid_drops || cycle % 2 == 0);
  assign m_axi_awaddr = awaddr;
  assign m_axi_awlen = bug == page ? 8'hff : awlen;
  assign m_axi_awsize = bug == beat_size ? 3'd7 : awsize;
  assign m_axi_awburst = bug == burst_type ? 2'b11 : awburst;
  assign m_axi_wdata = bug == data_changes && !m_axi_wready ? ~wdata : wdata;
  assign m_axi_wstrb = bug == last_beat && wlast_out ? '0 : bug == lanes ? '1 : wstrb;
  assign m_axi_wlast = wlast_out && bug != wlast;

  always @(posedge clk) begin
    cycle <= cycle + 1;
    rd_pending <= l0c_rd_valid && !l0c_rd_ready;
    if (rst_n && cmd_valid && cmd_ready) accepted <= accepted + 1;
    assert (bug != stops) else $fatal(1, "the seeded assertion");
  end
endmodule
