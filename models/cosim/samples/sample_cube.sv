// A small cube: half x half into float, and int8 x int8 into int32. In a cycle it multiplies 32 bytes of one row of A
// with one fractal of B, and adds the products to that row's 16 sums.
module sample_cube
  import ascsim_command_pkg::*;
  import sample_float_pkg::*;
(
    input logic clk,
    input logic rst_n,

    input  logic     cmd_valid,
    output logic     cmd_ready,
    input  command_t cmd_data,
    output logic     cmd_supported,
    output logic     done,

    output logic         l0a_rd_valid,
    input  logic         l0a_rd_ready,
    output logic [ 31:0] l0a_rd_addr,
    input  logic         l0a_rd_rvalid,
    input  logic [255:0] l0a_rd_rdata,

    output logic          l0b_rd_valid,
    input  logic          l0b_rd_ready,
    output logic [  31:0] l0b_rd_addr,
    input  logic          l0b_rd_rvalid,
    input  logic [4095:0] l0b_rd_rdata,

    output logic         l0c_rd_valid,
    input  logic         l0c_rd_ready,
    output logic [ 31:0] l0c_rd_addr,
    input  logic         l0c_rd_rvalid,
    input  logic [511:0] l0c_rd_rdata,

    output logic         bt_rd_valid,
    input  logic         bt_rd_ready,
    output logic [ 31:0] bt_rd_addr,
    input  logic         bt_rd_rvalid,
    input  logic [511:0] bt_rd_rdata,

    output logic         l0c_wr_valid,
    input  logic         l0c_wr_ready,
    output logic [ 31:0] l0c_wr_addr,
    output logic [511:0] l0c_wr_data,
    output logic [ 63:0] l0c_wr_strb
);
  localparam logic [7:0] FROM_ZERO = 0, FROM_RESULT = 1, FROM_BIAS = 2;

  logic left_is_nz;
  initial left_is_nz = $test$plusargs("ascsim.cube.left_is_nz=true") != 0;

  // Decode. A single row has a layout of its own, and is left to the model.
  /* verilator lint_off UNUSEDSIGNAL */  // a command has fields for other units too
  wire command_fields_t command = cmd_data;
  wire mmad_params_t mmad = command.params;
  /* verilator lint_on UNUSEDSIGNAL */
  wire [23:0] types = {command.operand0.element_type, command.operand1.element_type, command.operand2.element_type};
  wire takes_halves = types == {TYPE_FLOAT, TYPE_HALF, TYPE_HALF};
  wire aligned = {command.operand0.address[5:0], command.operand1.address[4:0], command.operand2.address[8:0],
                  command.operand3.address[5:0]} == '0;
  assign cmd_supported =
      command.opcode == OP_MMAD && (takes_halves || types == {TYPE_INT32, TYPE_INT8, TYPE_INT8}) && aligned &&
      mmad.m > 32'd1 && mmad.n != '0 && mmad.k != '0 && (mmad.start != FROM_BIAS || command.operand3.space == SPACE_BT);

  // What a command keeps constant.
  logic halves, saturate;
  logic [7:0] start;
  logic [31:0] result_at, left_at, right_at, bias_at, m, k, row_fractals, column_fractals;

  // The walk: depth, then rows, then fractals of columns. The rows that only fill a fractal get their start values.
  logic busy, walking;
  logic [31:0] depth, row, column;
  logic [3:0] asked;  // the ports that have already taken this step's request
  wire [31:0] per_step = halves ? 32'd16 : 32'd32;
  wire [31:0] steps_deep = (k + per_step - 32'd1) >> (halves ? 4 : 5);
  wire [31:0] k_left = k - depth * per_step;
  wire multiplies = row < m;
  wire row_ends = !multiplies || k_left <= per_step;
  wire column_ends = row_ends && row + 32'd1 == row_fractals << 4;
  wire [31:0] left_fractal = left_is_nz ? depth * row_fractals + (row >> 4) : (row >> 4) * steps_deep + depth;

  typedef struct packed {
    logic [31:0] address;
    logic [5:0] products;
    logic [3:0] reads;  // BiasTable, L0C, L0B and L0A
    logic first;
    logic last;
  } step_t;
  step_t planned, current;
  assign planned = '{
          address: l0c_rd_addr,
          products: !multiplies ? '0 : row_ends ? k_left[5:0] : per_step[5:0],
          reads: {depth == '0 && start == FROM_BIAS, depth == '0 && start == FROM_RESULT, multiplies, multiplies},
          first: depth == '0,
          last: row_ends
      };

  logic steps_empty, steps_full;
  logic [2:0] words_empty, words_full;
  logic [255:0] left;
  logic [4095:0] right;
  logic [511:0] initial_sums;
  wire may_step = walking && !steps_full;
  wire [3:0] requests = may_step ? planned.reads & ~asked & ~{words_full[2], words_full} : '0;
  wire [3:0] served = asked | (requests & {bt_rd_ready, l0c_rd_ready, l0b_rd_ready, l0a_rd_ready});
  wire step = may_step && served == planned.reads;
  wire [2:0] uses = {current.reads[3] || current.reads[2], current.reads[1:0]};
  wire computes = !steps_empty && (uses & words_empty) == '0 && (!l0c_wr_valid || l0c_wr_ready);

  assign cmd_ready = !busy;
  assign {bt_rd_valid, l0c_rd_valid, l0b_rd_valid, l0a_rd_valid} = requests;
  assign l0a_rd_addr = left_at + (left_fractal << 9) + {23'b0, row[3:0], 5'b0};
  assign l0b_rd_addr = right_at + ((depth * column_fractals + column) << 9);
  assign l0c_rd_addr = result_at + (((column * row_fractals << 4) + row) << 6);
  assign bt_rd_addr = bias_at + (column << 6);
  assign l0c_wr_strb = '1;

  sample_fifo #(.WIDTH($bits(step_t))) steps (
      .clk, .rst_n, .push(step), .tail(planned), .pop(computes), .head(current), .empty(steps_empty), .full(steps_full));
  sample_fifo #(.WIDTH(256)) lefts (
      .clk, .rst_n, .push(l0a_rd_rvalid), .tail(l0a_rd_rdata), .pop(computes && uses[0]), .head(left),
      .empty(words_empty[0]), .full(words_full[0]));
  sample_fifo #(.WIDTH(4096)) rights (
      .clk, .rst_n, .push(l0b_rd_rvalid), .tail(l0b_rd_rdata), .pop(computes && uses[1]), .head(right),
      .empty(words_empty[1]), .full(words_full[1]));
  sample_fifo #(.WIDTH(512)) starts (
      .clk, .rst_n, .push(l0c_rd_rvalid || bt_rd_rvalid), .tail(bt_rd_rvalid ? bt_rd_rdata : l0c_rd_rdata),
      .pop(computes && uses[2]), .head(initial_sums), .empty(words_empty[2]), .full(words_full[2]));

  always_ff @(posedge clk) begin
    if (cmd_valid && cmd_ready) begin
      {halves, saturate, start} <= {takes_halves, command.mode.saturate_floats[0], mmad.start};
      {result_at, left_at} <= {command.operand0.address[31:0], command.operand1.address[31:0]};
      {right_at, bias_at} <= {command.operand2.address[31:0], command.operand3.address[31:0]};
      {m, k} <= {mmad.m, mmad.k};
      row_fractals <= (mmad.m + 32'd15) >> 4;
      column_fractals <= (mmad.n + 32'd15) >> 4;
      {depth, row, column} <= '0;
    end else if (step) begin
      depth <= row_ends ? '0 : depth + 32'd1;
      row <= column_ends ? '0 : row + 32'(row_ends);
      column <= column + 32'(column_ends);
    end
  end

  // A product of two halves is exact as a float, so adding it rounds once, as a fused multiply-add does.
  function automatic logic [39:0] add_products(input logic [39:0] sum, input logic [255:0] a, input logic [255:0] b);
    logic [39:0] total = sum;
    for (int i = 0; i < int'(current.products); i++) begin
      if (!halves) total = total + 40'($signed(a[8*i+:8])) * 40'($signed(b[8*i+:8]));
      else total[31:0] = float_add(total[31:0], float_multiply(half_to_float(a[16*i+:16]), half_to_float(b[16*i+:16])));
    end
    return total;
  endfunction

  function automatic logic [31:0] limited(input logic [39:0] sum);
    if (!halves) return sum[39:31] == '0 || sum[39:31] == '1 ? sum[31:0] : {sum[39], {31{!sum[39]}}};
    if (!saturate || current.products == '0 || sum[30:0] < INFINITY) return sum[31:0];
    return is_nan(sum[30:0]) ? '0 : {sum[31], INFINITY - 31'd1};
  endfunction

  logic [15:0][39:0] sums;
  always_ff @(posedge clk) begin
    if (computes) begin
      logic [15:0][39:0] totals;
      logic [511:0] results;
      for (int lane = 0; lane < 16; lane++) begin
        logic [39:0] from = !current.first ? sums[lane] : start == FROM_ZERO ? '0 : 40'($signed(initial_sums[32*lane+:32]));
        totals[lane] = add_products(from, left, right[256*lane+:256]);
        results[32*lane+:32] = limited(totals[lane]);
      end
      {sums, l0c_wr_data, l0c_wr_addr} <= {totals, results, current.address};
    end
  end

  wire finishes = busy && !walking && steps_empty && !l0c_wr_valid;
  always_ff @(posedge clk) begin
    if (!rst_n) begin
      {busy, walking, asked, l0c_wr_valid, done} <= '0;
    end else begin
      if (cmd_valid && cmd_ready) {busy, walking} <= '1;
      if (step && column_ends && column + 32'd1 == column_fractals) walking <= 1'b0;
      if (finishes) busy <= 1'b0;
      asked <= step ? '0 : served;
      l0c_wr_valid <= computes ? current.last : l0c_wr_valid && !l0c_wr_ready;
      done <= finishes;
    end
  end
endmodule
