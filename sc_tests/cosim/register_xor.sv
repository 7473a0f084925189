// A unit for one micro-operation, the Xor of two registers, whose mask it takes to be full. +bug makes it an Or.
module register_xor
  import ascsim_command_pkg::*;
(
    input logic clk,
    input logic rst_n,

    input  logic     cmd_valid,
    output logic     cmd_ready,
    /* verilator lint_off UNUSEDSIGNAL */
    input  command_t cmd_data,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic     cmd_supported,
    output logic     done,

    output logic          registers_rd_valid,
    input  logic          registers_rd_ready,
    output logic [  31:0] registers_rd_addr,
    input  logic          registers_rd_rvalid,
    input  logic [2047:0] registers_rd_rdata,

    output logic          registers_wr_valid,
    input  logic          registers_wr_ready,
    output logic [  31:0] registers_wr_addr,
    output logic [2047:0] registers_wr_data,
    output logic [ 255:0] registers_wr_strb
);
  logic busy, bug;
  logic [1:0] asked, answered;
  logic [31:0] sources;
  initial bug = $test$plusargs("bug");

  assign cmd_supported = cmd_data[OPCODE_LSB+:16] == OP_MICRO && cmd_data[MICRO_CODE_LSB+:8] == MICRO_CODE_LANEWISE &&
      cmd_data[MICRO_VARIANT_LSB+:8] == LANE_OP_XOR;
  assign cmd_ready = !busy;
  assign registers_rd_valid = busy && asked != 2;
  assign registers_rd_addr = 32'(sources[16*asked[0]+:16]) * 32'(REGISTER_BYTES);
  assign registers_wr_valid = busy && answered == 2;
  assign registers_wr_strb = '1;

  always_ff @(posedge clk) begin
    done <= rst_n && registers_wr_valid && registers_wr_ready;
    if (registers_rd_valid && registers_rd_ready) asked <= asked + 1;
    if (registers_rd_rvalid) begin
      answered <= answered + 1;
      registers_wr_data <= bug ? registers_wr_data | registers_rd_rdata : registers_wr_data ^ registers_rd_rdata;
    end
    if (!rst_n || (registers_wr_valid && registers_wr_ready)) begin
      busy <= 1'b0;
    end else if (cmd_valid && cmd_ready) begin
      {busy, asked, answered, registers_wr_data} <= {1'b1, 4'b0, 2048'b0};
      sources <= cmd_data[MICRO_SOURCES_LSB+:32];
      registers_wr_addr <= 32'(cmd_data[MICRO_RESULTS_LSB+:16]) * 32'(REGISTER_BYTES);
    end
  end
endmodule
