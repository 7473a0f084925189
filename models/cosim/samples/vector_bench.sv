// Replays a recording against the sample vector ALU.
module vector_bench;
  import ascsim_command_pkg::*;

  logic clk, rst_n, cmd_valid, cmd_ready, cmd_supported, done;
  command_t cmd_data;
  logic ub_rd0_valid, ub_rd0_ready, ub_rd0_rvalid, ub_rd1_valid, ub_rd1_ready, ub_rd1_rvalid, ub_wr_valid, ub_wr_ready;
  logic [31:0] ub_rd0_addr, ub_rd1_addr, ub_wr_addr, ub_wr_strb;
  logic [255:0] ub_rd0_rdata, ub_rd1_rdata, ub_wr_data;
  logic registers_rd_valid, registers_rd_ready, registers_rd_rvalid, registers_wr_valid, registers_wr_ready;
  logic [31:0] registers_rd_addr, registers_wr_addr, registers_wr_strb;
  logic [255:0] registers_rd_rdata, registers_wr_data;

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
  ascsim_sram_reader #(.SPACE(SPACE_REGISTERS), .BYTES(32)) operands (
      .clk, .rst_n, .valid(registers_rd_valid), .ready(registers_rd_ready), .addr(registers_rd_addr),
      .rvalid(registers_rd_rvalid), .rdata(registers_rd_rdata));
  ascsim_sram_writer #(.SPACE(SPACE_REGISTERS), .BYTES(32)) results (
      .clk, .rst_n, .valid(registers_wr_valid), .ready(registers_wr_ready), .addr(registers_wr_addr),
      .data(registers_wr_data), .strb(registers_wr_strb));
endmodule
