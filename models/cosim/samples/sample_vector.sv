// A vector ALU over UB: one block of 32 bytes per cycle, with masks, counts and strides.
//
// Each step carries all that its block needs down the pipeline, so the next command starts while one is draining.
module sample_vector
  import ascsim_command_pkg::*;
  import sample_alu_pkg::*;
(
    input logic clk,
    input logic rst_n,

    input  logic     cmd_valid,
    output logic     cmd_ready,
    input  command_t cmd_data,
    output logic     cmd_supported,
    output logic     done,

    output logic         ub_rd0_valid,
    input  logic         ub_rd0_ready,
    output logic [ 31:0] ub_rd0_addr,
    input  logic         ub_rd0_rvalid,
    input  logic [255:0] ub_rd0_rdata,

    output logic         ub_rd1_valid,
    input  logic         ub_rd1_ready,
    output logic [ 31:0] ub_rd1_addr,
    input  logic         ub_rd1_rvalid,
    input  logic [255:0] ub_rd1_rdata,

    output logic         ub_wr_valid,
    input  logic         ub_wr_ready,
    output logic [ 31:0] ub_wr_addr,
    output logic [255:0] ub_wr_data,
    output logic [ 31:0] ub_wr_strb,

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
  typedef logic [2:0][31:0] per_operand_t;  // the destination, then two sources

  // A micro-operation is never in flight together with another command.
  logic is_micro, micro_busy, micro_done, blocks_done;
  wire starts = cmd_valid && cmd_ready && !is_micro;
  sample_micro micro_unit (
      .start(cmd_valid && cmd_ready && is_micro), .busy(micro_busy), .supported(is_micro), .done(micro_done), .*);
  assign done = blocks_done || micro_done;

  // Decode.
  operation_t operation;
  logic [1:0] sources;  // in UB; a missing second one is the scalar
  always_comb begin
    case (cmd_data[OPCODE_LSB+:OPCODE_BITS])
      OP_VECTOR_ADD:        {operation, sources} = {ALU_ADD, 2'b11};
      OP_VECTOR_SUB:        {operation, sources} = {ALU_SUB, 2'b11};
      OP_VECTOR_MUL:        {operation, sources} = {ALU_MUL, 2'b11};
      OP_VECTOR_MAX:        {operation, sources} = {ALU_MAX, 2'b11};
      OP_VECTOR_MIN:        {operation, sources} = {ALU_MIN, 2'b11};
      OP_VECTOR_AND:        {operation, sources} = {ALU_AND, 2'b11};
      OP_VECTOR_OR:         {operation, sources} = {ALU_OR, 2'b11};
      OP_VECTOR_ADDS:       {operation, sources} = {ALU_ADD, 2'b01};
      OP_VECTOR_MULS:       {operation, sources} = {ALU_MUL, 2'b01};
      OP_VECTOR_MAXS:       {operation, sources} = {ALU_MAX, 2'b01};
      OP_VECTOR_MINS:       {operation, sources} = {ALU_MIN, 2'b01};
      OP_VECTOR_LEAKY_RELU: {operation, sources} = {ALU_LEAKY_RELU, 2'b01};
      OP_VECTOR_RELU:       {operation, sources} = {ALU_RELU, 2'b01};
      OP_VECTOR_NOT:        {operation, sources} = {ALU_NOT, 2'b01};
      OP_VECTOR_CAST:       {operation, sources} = {ALU_CAST, 2'b01};
      OP_VECTOR_DUPLICATE:  {operation, sources} = {ALU_FILL, 2'b00};
      default:              {operation, sources} = {ALU_NONE, 2'b00};
    endcase
  end

  wire [7:0] to_type = cmd_data[OPERAND0_TYPE_LSB+:8];
  wire [7:0] from_type = sources[0] ? cmd_data[OPERAND1_TYPE_LSB+:8] : to_type;
  wire counts = cmd_data[VECTOR_COUNTER_LSB];
  wire [31:0] amount = counts ? cmd_data[VECTOR_MASK_LSB+:32] : cmd_data[VECTOR_REPEATS_LSB+:32];
  per_operand_t addresses, block_strides, repeat_strides;
  assign addresses = {
    cmd_data[OPERAND2_ADDRESS_LSB+:32], cmd_data[OPERAND1_ADDRESS_LSB+:32], cmd_data[OPERAND0_ADDRESS_LSB+:32]
  };
  assign block_strides = cmd_data[VECTOR_BLOCK_STRIDE_LSB+:96];
  assign repeat_strides = cmd_data[VECTOR_REPEAT_STRIDE_LSB+:96];

  function automatic logic is_narrow(input logic [7:0] element);
    return element == TYPE_HALF || element == TYPE_INT16 || element == TYPE_UINT16;
  endfunction

  wire bitwise = operation == ALU_AND || operation == ALU_OR || operation == ALU_NOT || operation == ALU_FILL;
  wire float_result = to_type == TYPE_HALF || to_type == TYPE_FLOAT;
  wire signed_result = to_type == TYPE_INT16 || to_type == TYPE_INT32;
  wire unsigned_result = to_type == TYPE_UINT16 || to_type == TYPE_UINT32;
  wire types_supported =
      operation == ALU_CAST ? {to_type, from_type} == {TYPE_HALF, TYPE_FLOAT} || {to_type, from_type} == {TYPE_FLOAT, TYPE_HALF}
      : from_type == to_type && (!sources[1] || cmd_data[OPERAND2_TYPE_LSB+:8] == to_type) &&
        (float_result || (bitwise && unsigned_result) || (signed_result && !cmd_data[MODE_SATURATE_INTEGERS_LSB]));
  wire aligned = ((addresses | block_strides | repeat_strides) & {3{32'd31}}) == '0;
  // Variant 0 is rounding to nearest even, and the scalar as the second argument. Widening needs no rounding.
  wire plain = cmd_data[VECTOR_VARIANT_LSB+:8] == '0 || (operation == ALU_CAST && to_type == TYPE_FLOAT);
  assign cmd_supported = is_micro ||
      operation != ALU_NONE && types_supported && aligned && amount != '0 && plain &&
      cmd_data[OPERAND3_SPACE_LSB+:8] == SPACE_NONE && cmd_data[OPERAND4_SPACE_LSB+:8] == SPACE_NONE;

  // The walk: one step per block of the widest operand.
  function_t active;
  logic [1:0] reads;
  logic counting, chained;
  logic [127:0] mask;
  logic [31:0] scalar;
  per_operand_t block_step, repeat_step, repeat_at, at;
  logic [31:0] left;  // lanes when counting, else repeats
  logic [2:0] block;
  logic walking;
  logic [1:0] asked;  // the ports that have already taken this step's request

  wire [31:0] width = active.narrow_source && active.narrow_result ? 32'd16 : 32'd8;
  wire [15:0] all_lanes = ~(16'hffff << width);
  wire [15:0] lanes = all_lanes & (!counting ? 16'(mask >> (32'(block) * width)) : ~(16'hffff << left));
  wire final_step = counting ? left <= width : left == 32'd1 && block == 3'd7;
  // In a cast, the halves fill a block only every second step.
  wire [2:0] moves = active.operation != ALU_CAST || block[0] ? 3'b111 : {1'b1, !active.narrow_source, !active.narrow_result};

  typedef struct packed {
    function_t f;
    logic [31:0] scalar;
    logic [31:0] address;
    logic [15:0] lanes;
    logic [1:0] reads;
    logic upper;
    logic last;
  } step_t;
  step_t planned, current;
  assign planned = '{
          f: active,
          scalar: scalar,
          address: at[0],
          lanes: lanes,
          reads: lanes != '0 ? reads : 2'b00,
          upper: block[0],
          last: final_step
      };

  logic steps_empty, steps_full, result_valid, result_last;
  logic [1:0] words_empty, words_full;
  logic [255:0] word0, word1;
  // When a repeat reads what the one before it writes, it waits for the pipeline to drain.
  wire may_step = walking && !steps_full && !(chained && block == '0 && (!steps_empty || result_valid));
  wire [1:0] requests = may_step ? planned.reads & ~asked & ~words_full : 2'b00;
  wire [1:0] served = asked | (requests & {ub_rd1_ready, ub_rd0_ready});
  wire step = may_step && served == planned.reads;
  wire leaves = result_valid && (!ub_wr_valid || ub_wr_ready);
  wire computes = !steps_empty && (current.reads & words_empty) == '0 && (!result_valid || leaves);

  assign cmd_ready = !walking && !micro_busy;
  assign {ub_rd1_valid, ub_rd0_valid} = requests;
  assign {ub_rd1_addr, ub_rd0_addr} = at[2:1];
  assign ub_wr_valid = result_valid && ub_wr_strb != '0;

  sample_fifo #(.WIDTH($bits(step_t))) steps (
      .clk, .rst_n, .push(step), .tail(planned), .pop(computes), .head(current), .empty(steps_empty), .full(steps_full));
  sample_fifo #(.WIDTH(256)) words0 (
      .clk, .rst_n, .push(ub_rd0_rvalid), .tail(ub_rd0_rdata), .pop(computes && current.reads[0]), .head(word0),
      .empty(words_empty[0]), .full(words_full[0]));
  sample_fifo #(.WIDTH(256)) words1 (
      .clk, .rst_n, .push(ub_rd1_rvalid), .tail(ub_rd1_rdata), .pop(computes && current.reads[1]), .head(word1),
      .empty(words_empty[1]), .full(words_full[1]));

  always_ff @(posedge clk) begin
    if (starts) begin
      active <= '{
          operation: operation,
          floats: float_result && !bitwise,
          narrow_source: is_narrow(from_type),
          narrow_result: is_narrow(to_type),
          saturate: cmd_data[MODE_SATURATE_FLOATS_LSB]
      };
      reads <= sources;
      counting <= counts;
      chained <= sources[1] && (repeat_strides[0] == '0 || repeat_strides[2] == '0);
      mask <= cmd_data[VECTOR_MASK_LSB+:128];
      scalar <= is_narrow(to_type) ? {2{cmd_data[VECTOR_SCALAR_LSB+:16]}} : cmd_data[VECTOR_SCALAR_LSB+:32];
      block_step <= block_strides;
      repeat_step <= repeat_strides;
      repeat_at <= addresses;
      at <= addresses;
      left <= amount;
      block <= '0;
    end else if (step) begin
      block <= block + 3'd1;
      left  <= left - (counting ? width : 32'(block == 3'd7));
      for (int i = 0; i < 3; i++) begin
        if (block == 3'd7) begin
          repeat_at[i] <= repeat_at[i] + repeat_step[i];
          at[i] <= repeat_at[i] + repeat_step[i];
        end else if (moves[i]) begin
          at[i] <= at[i] + block_step[i];
        end
      end
    end
  end

  function automatic logic [31:0] strobe_of(input logic [15:0] enabled, input logic narrow, input logic upper);
    logic [31:0] strobe = '0;
    for (int lane = 0; lane < 16; lane++) begin
      if (narrow) strobe[2*lane+:2] = {2{enabled[lane]}};
      else if (lane < 8) strobe[4*lane+:4] = {4{enabled[lane]}};
    end
    return narrow && upper ? strobe << 16 : strobe;
  endfunction

  always_ff @(posedge clk) begin
    if (computes) begin
      ub_wr_addr  <= current.address;
      ub_wr_data  <= compute_block(current.f, current.upper, word0, current.reads[1] ? word1 : {8{current.scalar}});
      ub_wr_strb  <= strobe_of(current.lanes, current.f.narrow_result, current.upper && current.f.operation == ALU_CAST);
      result_last <= current.last;
    end
    if (!rst_n) begin
      {walking, result_valid, blocks_done} <= '0;
      asked <= '0;
    end else begin
      if (starts) walking <= 1'b1;
      if (step && final_step) walking <= 1'b0;
      asked <= step ? 2'b00 : served;
      result_valid <= computes || (result_valid && !leaves);
      blocks_done <= leaves && result_last;
    end
  end
endmodule
