// Replays a recording against the sample vector ALU.
module vector_bench;
  import ascsim_command_pkg::*;

  logic clk, rst_n, cmd_valid, cmd_ready, cmd_supported, done;
  command_t cmd_data;
  logic ub_rd0_valid, ub_rd0_ready, ub_rd0_rvalid, ub_rd1_valid, ub_rd1_ready, ub_rd1_rvalid, ub_wr_valid, ub_wr_ready;
  logic [31:0] ub_rd0_addr, ub_rd1_addr, ub_wr_addr, ub_wr_strb;
  logic [255:0] ub_rd0_rdata, ub_rd1_rdata, ub_wr_data;

  ascsim_replay_driver #(.UNIT("vector")) driver (.*);
  sample_vector unit (.*);
  ascsim_sram_reader #(.SPACE(SPACE_UB), .BYTES(32)) source0 (
      .clk, .rst_n, .valid(ub_rd0_valid), .ready(ub_rd0_ready), .addr(ub_rd0_addr), .rvalid(ub_rd0_rvalid),
      .rdata(ub_rd0_rdata));
  ascsim_sram_reader #(.SPACE(SPACE_UB), .BYTES(32)) source1 (
      .clk, .rst_n, .valid(ub_rd1_valid), .ready(ub_rd1_ready), .addr(ub_rd1_addr), .rvalid(ub_rd1_rvalid),
      .rdata(ub_rd1_rdata));
  ascsim_sram_writer #(.SPACE(SPACE_UB), .BYTES(32)) destination (
      .clk, .rst_n, .valid(ub_wr_valid), .ready(ub_wr_ready), .addr(ub_wr_addr), .data(ub_wr_data), .strb(ub_wr_strb));
endmodule
