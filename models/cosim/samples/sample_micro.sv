// The part of the sample vector unit that runs micro-operations: Add, Sub, Mul, Max and Min of registers of half or
// float, or of a register and a scalar, under a mask. It computes one block of 32 bytes at a time.
module sample_micro
  import ascsim_command_pkg::*;
  import sample_alu_pkg::*;
(
    input logic clk,
    input logic rst_n,

    input  logic     start,
    output logic     busy,
    input  command_t cmd_data,
    output logic     supported,
    output logic     done,

    output logic         registers_rd_valid,
    input  logic         registers_rd_ready,
    output logic [ 31:0] registers_rd_addr,
    input  logic         registers_rd_rvalid,
    input  logic [255:0] registers_rd_rdata,

    output logic         registers_wr_valid,
    input  logic         registers_wr_ready,
    output logic [ 31:0] registers_wr_addr,
    output logic [255:0] registers_wr_data,
    output logic [ 31:0] registers_wr_strb
);
  /* verilator lint_off UNUSEDSIGNAL */  // a command has fields for other micro-operations too
  wire command_fields_t command = cmd_data;
  wire micro_params_t micro = command.params;
  /* verilator lint_on UNUSEDSIGNAL */
  operation_t operation;
  assign operation = micro.variant == LANE_OP_ADD ? ALU_ADD : micro.variant == LANE_OP_SUB ? ALU_SUB :
                     micro.variant == LANE_OP_MUL ? ALU_MUL : micro.variant == LANE_OP_MAX ? ALU_MAX :
                     micro.variant == LANE_OP_MIN ? ALU_MIN : ALU_NONE;
  wire narrow = micro.element_type == TYPE_HALF;
  assign supported = command.opcode == OP_MICRO && micro.code == MICRO_CODE_LANEWISE && operation != ALU_NONE &&
                     (narrow || micro.element_type == TYPE_FLOAT) && (micro.flags & ~MICRO_FLAG_SCALAR) == '0;

  // It reads the mask, and then for each block both sources.
  typedef enum logic [1:0] {MASK, FIRST, SECOND, RESULT} phase_t;
  phase_t phase;
  function_t active;
  logic waiting, has_scalar;
  logic [15:0] result, first, second, mask;
  logic [2:0] block;
  logic [255:0] enabled, a, b;

  wire [15:0] read = phase == MASK ? mask : phase == FIRST ? first : second;
  assign registers_rd_valid = busy && phase != RESULT && !waiting;
  assign registers_rd_addr = {8'b0, read, block, 5'b0};
  assign registers_wr_valid = busy && phase == RESULT;
  assign registers_wr_addr = {8'b0, result, block, 5'b0};
  assign registers_wr_strb = '1;

  // The lowest of a lane's bits in the mask counts, and a lane that is off becomes zero.
  function automatic logic [255:0] masked(input logic [255:0] values);
    logic [255:0] kept = values;
    for (int i = 0; i < 16; i++) begin
      if (!enabled[32*int'(block)+(active.narrow_result ? 2 * i : 4 * (i / 2))]) kept[16*i+:16] = '0;
    end
    return kept;
  endfunction

  wire completes = registers_rd_rvalid && (phase == SECOND || (phase == FIRST && has_scalar));
  always_ff @(posedge clk) begin
    if (completes) begin
      registers_wr_data <= masked(compute_block(active, 1'b0, has_scalar ? registers_rd_rdata : a,
                                                has_scalar ? b : registers_rd_rdata));
    end
    if (start) begin
      active <= '{operation, 1'b1, narrow, narrow, command.mode.saturate_floats[0]};
      {result, first, second, mask} <= {micro.results[0], micro.sources[0], micro.sources[1], micro.mask};
      has_scalar <= micro.flags != '0;
      b <= narrow ? {16{micro.scalar[15:0]}} : {8{micro.scalar[31:0]}};
      enabled <= '1;
      block <= '0;
      phase <= micro.mask != '0 ? MASK : FIRST;
    end else if (registers_rd_rvalid) begin
      if (phase == MASK) enabled <= registers_rd_rdata;
      a <= registers_rd_rdata;
      phase <= completes ? RESULT : phase == MASK ? FIRST : SECOND;
    end else if (registers_wr_valid && registers_wr_ready) begin
      block <= block + 3'd1;
      phase <= FIRST;
    end
  end

  wire finishes = registers_wr_valid && registers_wr_ready && block == 3'd7;
  always_ff @(posedge clk) begin
    busy <= rst_n && (start || (busy && !finishes));
    waiting <= rst_n && ((registers_rd_valid && registers_rd_ready) || (waiting && !registers_rd_rvalid));
    done <= rst_n && finishes;
  end
endmodule
