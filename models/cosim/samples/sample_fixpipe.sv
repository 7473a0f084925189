// A FixPipe: L0C to GM, as ND or NZ, with ReLU and float to half. It moves 16 elements per cycle.
//
// The destination is a set of lines: rows for ND, columns of fractals for NZ. A line may start at any element, so
// each AXI beat joins the end of one L0C word with the start of the next. Halves go as narrow beats of 32 bytes.
module sample_fixpipe
  import ascsim_command_pkg::*;
  import sample_float_pkg::*;
(
    input logic clk,
    input logic rst_n,

    input  logic     cmd_valid,
    output logic     cmd_ready,
    /* verilator lint_off UNUSEDSIGNAL */  // a command has fields for other units too
    input  command_t cmd_data,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic     cmd_supported,
    output logic     done,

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
  // Decode. Any parameter that this unit does not know must be zero.
  function automatic command_t field(input int lsb, input int bits);
    return ~({COMMAND_BITS{1'b1}} << bits) << lsb;
  endfunction
  localparam command_t KNOWN =
      field(FIXPIPE_SOURCE_MATRIX_STRIDE_LSB, 32) | field(FIXPIPE_DESTINATION_MATRIX_STRIDE_LSB, 48) |
      field(FIXPIPE_DESTINATION_STRIDE_LSB, 48) | field(FIXPIPE_SOURCE_STRIDE_LSB, 16) |
      field(FIXPIPE_M_LSB, 16) | field(FIXPIPE_N_LSB, 16) | field(FIXPIPE_MATRICES_LSB, 16) |
      field(FIXPIPE_LAYOUT_LSB, 1) | field(FIXPIPE_UNIT_FLAG_LSB, 8) | field(FIXPIPE_RELU_LSB, 1) |
      // These count only in modes that this unit leaves to the model.
      field(FIXPIPE_SCALE_LSB, FIXPIPE_SCALE_BITS) | field(FIXPIPE_CLIP_LSB, FIXPIPE_CLIP_BITS) |
      field(FIXPIPE_SOURCE_ROW_STRIDE_LSB, FIXPIPE_SOURCE_ROW_STRIDE_BITS) |
      field(FIXPIPE_COMBINE_STRIDE_LSB, FIXPIPE_COMBINE_STRIDE_BITS);

  wire [7:0] to_type = cmd_data[OPERAND0_TYPE_LSB+:8];
  wire [7:0] from_type = cmd_data[OPERAND1_TYPE_LSB+:8];
  wire [47:0] to_address = cmd_data[OPERAND0_ADDRESS_LSB+:48];
  wire [31:0] from_address = cmd_data[OPERAND1_ADDRESS_LSB+:32];
  wire [47:0] to_stride = cmd_data[FIXPIPE_DESTINATION_STRIDE_LSB+:48];
  wire [47:0] to_matrix_stride = cmd_data[FIXPIPE_DESTINATION_MATRIX_STRIDE_LSB+:48];
  wire [31:0] from_stride = {10'b0, cmd_data[FIXPIPE_SOURCE_STRIDE_LSB+:16], 6'b0};
  wire [31:0] from_matrix_stride = cmd_data[FIXPIPE_SOURCE_MATRIX_STRIDE_LSB+:32];
  wire [15:0] m = cmd_data[FIXPIPE_M_LSB+:16];
  wire [15:0] n = cmd_data[FIXPIPE_N_LSB+:16];
  wire [15:0] matrices = cmd_data[FIXPIPE_MATRICES_LSB+:16];
  wire nz = cmd_data[FIXPIPE_LAYOUT_LSB+:8] == LAYOUT_NZ;

  wire types_supported = from_type == TYPE_FLOAT ? to_type == TYPE_FLOAT || to_type == TYPE_HALF
                                                 : from_type == TYPE_INT32 && to_type == TYPE_INT32;
  wire [1:0] to_low_bits = to_address[1:0] | to_stride[1:0] | to_matrix_stride[1:0];
  wire aligned = (from_address[5:0] | from_matrix_stride[5:0]) == '0 &&
                 (to_type == TYPE_HALF ? !to_low_bits[0] : to_low_bits == '0);
  assign cmd_supported =
      cmd_data[OPCODE_LSB+:OPCODE_BITS] == OP_FIXPIPE && types_supported && aligned &&
      cmd_data[OPERAND0_SPACE_LSB+:8] == SPACE_GM && cmd_data[OPERAND1_SPACE_LSB+:8] == SPACE_L0C &&
      (cmd_data[PARAMS_LSB+:PARAMS_BITS] & ~KNOWN[PARAMS_LSB+:PARAMS_BITS]) == '0 &&
      m != '0 && n != '0 && matrices != '0 && (!nz || n[3:0] == '0);

  // What a command keeps constant.
  logic halves, floats, relu, saturate;
  logic [19:0] line_elements;
  logic [15:0] lines;
  logic [47:0] to_line_step, to_matrix_step;
  logic [31:0] from_word_step, from_line_step, from_matrix_step;

  // The walk: one step per beat, which reads an L0C word and may open a burst.
  logic busy, walking, in_burst;
  logic [15:0] matrices_left, lines_left;
  logic [16:0] beat;
  logic [47:0] to_matrix, to_line;
  logic [31:0] from_matrix, from_line;

  wire [3:0] skew = halves ? to_line[4:1] : to_line[5:2];
  wire [20:0] final_lane = 21'(line_elements) + 21'(skew) - 21'd1;
  wire [16:0] further_beats = final_lane[20:4] - beat;
  wire [47:0] beat_address = halves ? {to_line[47:5] + 43'(beat), 5'b0} : {to_line[47:6] + 42'(beat), 6'b0};
  wire [7:0] further_in_page = halves ? {1'b0, ~beat_address[11:5]} : {2'b0, ~beat_address[11:6]};
  wire [7:0] burst_length = further_beats < 17'(further_in_page) ? further_beats[7:0] : further_in_page;
  wire line_ends = further_beats == '0;
  // The beat that only flushes the end of a line needs no new word, and must not read beyond L0C.
  wire next_beat_reads = {beat + 17'd1, 4'b0} < 21'(line_elements);

  typedef struct packed {
    logic [15:0] lanes;
    logic [3:0] skew;
    logic upper;  // a narrow beat lies in the upper half of the bus
    logic last;
  } beat_t;
  beat_t planned, current;
  assign planned = '{
          lanes: (beat == '0 ? 16'hffff << skew : 16'hffff) & (line_ends ? 16'hffff >> ~final_lane[3:0] : 16'hffff),
          skew: skew,
          upper: beat_address[5],
          last: burst_length == '0
      };

  logic beats_empty, beats_full, words_empty, words_full, bursts_empty, bursts_full;
  logic [511:0] word, previous_word;
  assign l0c_rd_valid = walking && !beats_full && !words_full && !bursts_full;
  wire step = l0c_rd_valid && l0c_rd_ready;
  wire emit = !words_empty && (!m_axi_wvalid || m_axi_wready);

  sample_fifo #(.WIDTH($bits(beat_t))) beats (
      .clk, .rst_n, .push(step), .tail(planned), .pop(emit), .head(current), .empty(beats_empty), .full(beats_full));
  sample_fifo #(.WIDTH(512)) words (
      .clk, .rst_n, .push(l0c_rd_rvalid), .tail(l0c_rd_rdata), .pop(emit), .head(word), .empty(words_empty),
      .full(words_full));
  sample_fifo #(.WIDTH(56)) bursts (
      .clk, .rst_n, .push(step && !in_burst), .tail({beat_address, burst_length}),
      .pop(m_axi_awvalid && m_axi_awready), .head({m_axi_awaddr, m_axi_awlen}), .empty(bursts_empty),
      .full(bursts_full));

  assign cmd_ready = !busy;
  assign m_axi_awvalid = !bursts_empty;
  assign m_axi_awsize = halves ? 3'd5 : 3'd6;
  assign m_axi_awburst = 2'b01;
  assign m_axi_bready = 1'b1;

  always_ff @(posedge clk) begin
    if (cmd_valid && cmd_ready) begin
      halves <= to_type == TYPE_HALF;
      floats <= from_type == TYPE_FLOAT;
      relu <= cmd_data[FIXPIPE_RELU_LSB];
      saturate <= cmd_data[MODE_SATURATE_FLOATS_LSB];
      line_elements <= nz ? {m, 4'b0} : 20'(n);
      lines <= nz ? n >> 4 : m;
      lines_left <= nz ? n >> 4 : m;
      matrices_left <= matrices;
      to_line_step <= to_stride;
      to_matrix_step <= to_matrix_stride;
      from_word_step <= nz ? 32'd64 : from_stride;
      from_line_step <= nz ? from_stride : 32'd64;
      from_matrix_step <= from_matrix_stride;
      {to_matrix, to_line} <= {2{to_address}};
      {from_matrix, from_line, l0c_rd_addr} <= {3{from_address}};
      beat <= '0;
      in_burst <= 1'b0;
    end else if (step) begin
      in_burst <= !planned.last;
      beat <= line_ends ? '0 : beat + 17'd1;
      if (!line_ends) begin
        if (next_beat_reads) l0c_rd_addr <= l0c_rd_addr + from_word_step;
      end else if (lines_left != 16'd1) begin
        lines_left <= lines_left - 16'd1;
        to_line <= to_line + to_line_step;
        {from_line, l0c_rd_addr} <= {2{from_line + from_line_step}};
      end else begin
        lines_left <= lines;
        matrices_left <= matrices_left - 16'd1;
        {to_matrix, to_line} <= {2{to_matrix + to_matrix_step}};
        {from_matrix, from_line, l0c_rd_addr} <= {3{from_matrix + from_matrix_step}};
      end
    end
  end

  // Data: align, rectify, narrow.
  function automatic logic [511:0] beat_data(input logic [1023:0] two_words, input logic [3:0] shift);
    logic [511:0] wide = '0;
    logic [255:0] narrow = '0;
    for (int lane = 0; lane < 16; lane++) begin
      logic [31:0] value = two_words[32*(16+lane-int'(shift))+:32];
      if (relu) value = floats ? float_relu(value) : value[31] ? '0 : value;
      if (halves) narrow[16*lane+:16] = float_to_half(value, saturate);
      else wide[32*lane+:32] = value;
    end
    return halves ? {2{narrow}} : wide;
  endfunction

  function automatic logic [63:0] beat_strobe(input logic [15:0] lanes, input logic upper);
    logic [63:0] strobe = '0;
    for (int lane = 0; lane < 16; lane++) begin
      if (halves) strobe[32*int'(upper)+2*lane+:2] = {2{lanes[lane]}};
      else strobe[4*lane+:4] = {4{lanes[lane]}};
    end
    return strobe;
  endfunction

  always_ff @(posedge clk) begin
    if (emit) begin
      m_axi_wdata   <= beat_data({word, previous_word}, current.skew);
      m_axi_wstrb   <= beat_strobe(current.lanes, current.upper);
      m_axi_wlast   <= current.last;
      previous_word <= word;
    end
  end

  // A command is done when memory has answered its last burst.
  logic [15:0] unanswered;
  wire finishes = busy && !walking && beats_empty && unanswered == '0;

  always_ff @(posedge clk) begin
    if (!rst_n) begin
      {busy, walking, done, m_axi_wvalid} <= '0;
      unanswered <= '0;
    end else begin
      if (cmd_valid && cmd_ready) {busy, walking} <= '1;
      if (step && line_ends && lines_left == 16'd1 && matrices_left == 16'd1) walking <= 1'b0;
      if (finishes) busy <= 1'b0;
      done <= finishes;
      m_axi_wvalid <= emit || (m_axi_wvalid && !m_axi_wready);
      unanswered <= unanswered + 16'(step && !in_burst) - 16'(m_axi_bvalid);
    end
  end
endmodule
