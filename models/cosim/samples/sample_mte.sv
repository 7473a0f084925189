// An MTE between GM and UB or L1: DataCopy by count or by blocks, and DataCopyPad where it adds no padding. It serves as
// MTE2 and as MTE3, and moves 32 bytes per cycle, or half that if GM and the local memory are not aligned alike.
//
// A command is a set of lines, and a line is cut into bursts at each 4 KiB of GM. Four read bursts are in flight,
// each under its own ID, so their beats may come in any order.
module sample_mte
  import ascsim_command_pkg::*;
(
    input logic clk,
    input logic rst_n,

    input  logic     cmd_valid,
    output logic     cmd_ready,
    input  command_t cmd_data,
    output logic     cmd_supported,
    output logic     done,
    output logic     error,

    output logic         m_axi_arvalid,
    input  logic         m_axi_arready,
    output logic [  1:0] m_axi_arid,
    output logic [ 47:0] m_axi_araddr,
    output logic [  7:0] m_axi_arlen,
    output logic [  2:0] m_axi_arsize,
    output logic [  1:0] m_axi_arburst,
    input  logic         m_axi_rvalid,
    output logic         m_axi_rready,
    input  logic [  1:0] m_axi_rid,
    input  logic [255:0] m_axi_rdata,
    input  logic [  1:0] m_axi_rresp,

    output logic         m_axi_awvalid,
    input  logic         m_axi_awready,
    output logic [  1:0] m_axi_awid,
    output logic [ 47:0] m_axi_awaddr,
    output logic [  7:0] m_axi_awlen,
    output logic [  2:0] m_axi_awsize,
    output logic [  1:0] m_axi_awburst,
    output logic         m_axi_wvalid,
    input  logic         m_axi_wready,
    output logic [255:0] m_axi_wdata,
    output logic [ 31:0] m_axi_wstrb,
    output logic         m_axi_wlast,
    input  logic         m_axi_bvalid,
    output logic         m_axi_bready,
    /* verilator lint_off UNUSEDSIGNAL */  // responses are only counted
    input  logic [  1:0] m_axi_bid,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [  1:0] m_axi_bresp,

    output logic         ub_rd_valid,
    input  logic         ub_rd_ready,
    output logic [ 31:0] ub_rd_addr,
    input  logic         ub_rd_rvalid,
    input  logic [255:0] ub_rd_rdata,

    output logic         ub_wr_valid,
    input  logic         ub_wr_ready,
    output logic [ 31:0] ub_wr_addr,
    output logic [255:0] ub_wr_data,
    output logic [ 31:0] ub_wr_strb,

    output logic         l1_wr_valid,
    input  logic         l1_wr_ready,
    output logic [ 31:0] l1_wr_addr,
    output logic [255:0] l1_wr_data,
    output logic [ 31:0] l1_wr_strb
);
  // Decode.
  /* verilator lint_off UNUSEDSIGNAL */  // a command has fields for other units too
  wire command_fields_t command = cmd_data;
  wire copy_params_t copy = command.params;
  wire leaves = command.operand0.space == SPACE_GM;
  wire operand_t gm = leaves ? command.operand0 : command.operand1;
  wire operand_t local_side = leaves ? command.operand1 : command.operand0;
  /* verilator lint_on UNUSEDSIGNAL */
  wire by_count = command.opcode == OP_COPY_DATA_COPY;
  wire by_blocks = command.opcode == OP_COPY_BLOCKS;
  wire [47:0] gm_gap = leaves ? copy.destination_gap[47:0] : copy.source_gap[47:0];
  wire [26:0] local_gap = leaves ? copy.source_gap[26:0] : copy.destination_gap[26:0];
  wire [31:0] length = by_blocks ? {copy.length[26:0], 5'b0} : by_count ? {copy.length[31:5], 5'b0} : copy.length[31:0];
  wire adds_nothing = copy.compact == '0 && (leaves || {length[4:0], copy.left_padding, copy.right_padding} == '0);
  assign cmd_supported =
      (by_count || by_blocks || (command.opcode == OP_COPY_DATA_COPY_PAD && adds_nothing)) && gm.space == SPACE_GM &&
      local_side.space != SPACE_GM && local_side.address[4:0] == '0 && length != '0 && copy.count != '0 &&
      copy.inner_count == 32'd1 && copy.outer_count == 32'd1;

  // A burst, from its next beat on.
  typedef struct packed {
    logic [31:0] local_at;   // where lane 0 of the beat belongs in the local memory
    logic [4:0]  first;  // lane
    logic [12:0] bytes;
  } burst_t;

  function automatic logic [31:0] lanes_of(input logic [4:0] first, input logic [12:0] bytes);
    return ~(32'hffff_ffff << bytes) << first;
  endfunction

  function automatic burst_t after_beat(input burst_t burst);
    logic [12:0] carried = 13'd32 - 13'(burst.first);
    return '{local_at: burst.local_at + 32'd32, first: '0, bytes: burst.bytes > carried ? burst.bytes - carried : '0};
  endfunction

  // The walk: one step per burst.
  logic busy, walking, outward, to_l1;
  logic [47:0] gm_line, gm_step;
  logic [31:0] local_line, local_step, line_bytes, offset, lines_left;
  logic [1:0] id;
  burst_t reading[4];
  burst_t sending;
  logic addressing;

  wire [47:0] gm_at = gm_line + 48'(offset);
  wire [12:0] in_page = 13'd4096 - 13'(gm_at[11:0]);
  wire line_ends = line_bytes - offset <= 32'(in_page);
  wire [12:0] burst_bytes = line_ends ? 13'(line_bytes - offset) : in_page;
  wire [7:0] further_beats = 8'((burst_bytes + 13'(gm_at[4:0]) - 13'd1) >> 5);
  wire step = walking && !addressing && (outward ? sending.bytes == '0 : reading[id].bytes == '0);
  wire burst_t planned = '{local_at: local_line + offset - 32'(gm_at[4:0]), first: gm_at[4:0], bytes: burst_bytes};

  assign cmd_ready = !busy;
  assign m_axi_arvalid = addressing && !outward;
  assign m_axi_awvalid = addressing && outward;
  assign {m_axi_awid, m_axi_awaddr, m_axi_awlen} = {m_axi_arid, m_axi_araddr, m_axi_arlen};
  assign {m_axi_arsize, m_axi_awsize, m_axi_arburst, m_axi_awburst} = {3'd5, 3'd5, 2'b01, 2'b01};
  assign m_axi_bready = 1'b1;

  always_ff @(posedge clk) begin
    if (cmd_valid && cmd_ready) begin
      outward <= leaves;
      to_l1 <= local_side.space == SPACE_L1;
      gm_line <= gm.address[47:0];
      gm_step <= 48'(length) + (by_blocks ? gm_gap << 5 : gm_gap);
      local_line <= local_side.address[31:0];
      local_step <= ((length + 32'd31) & ~32'd31) + {local_gap, 5'b0};
      line_bytes <= length;
      lines_left <= by_count ? 32'd1 : copy.count;
      offset <= '0;
    end else if (step) begin
      {m_axi_arid, m_axi_araddr, m_axi_arlen} <= {id, gm_at, further_beats};
      offset <= line_ends ? '0 : offset + 32'(burst_bytes);
      if (line_ends) begin
        gm_line <= gm_line + gm_step;
        local_line <= local_line + local_step;
        lines_left <= lines_left - 32'd1;
      end
    end
  end

  // Inward: a beat becomes up to two words.
  logic [511:0] words;
  logic [63:0] strobes;
  logic [26:0] word_at;
  wire burst_t answered = reading[m_axi_rid];
  wire takes_beat = m_axi_rvalid && m_axi_rready;
  wire upper = strobes[31:0] == '0;
  wire stored = to_l1 ? l1_wr_ready : ub_wr_ready;

  assign m_axi_rready = strobes == '0 || (stored && (upper || strobes[63:32] == '0));
  assign {ub_wr_valid, l1_wr_valid} = strobes == '0 ? 2'b00 : {!to_l1, to_l1};
  assign ub_wr_addr = {word_at + 27'(upper), 5'b0};
  assign {ub_wr_data, ub_wr_strb} = upper ? {words[511:256], strobes[63:32]} : {words[255:0], strobes[31:0]};
  assign {l1_wr_addr, l1_wr_data, l1_wr_strb} = {ub_wr_addr, ub_wr_data, ub_wr_strb};

  always_ff @(posedge clk) begin
    if (takes_beat) begin
      words <= 512'(m_axi_rdata) << {answered.local_at[4:0], 3'b0};
      strobes <= 64'(lanes_of(answered.first, answered.bytes)) << answered.local_at[4:0];
      word_at <= answered.local_at[31:5];
      reading[m_axi_rid] <= after_beat(answered);
    end else if (stored) begin
      strobes <= upper ? '0 : {strobes[63:32], 32'b0};
    end
    if (step && !outward) reading[id] <= planned;
    if (!rst_n) begin
      strobes <= '0;
      reading <= '{default: '0};
    end
  end

  // Outward: up to two words become a beat.
  typedef struct packed {
    logic [31:0] lanes;
    logic [4:0] shift;
    logic high;  // the second word of its beat
    logic completes;
    logic last;
  } read_t;
  read_t asked, arrived;
  logic has_low, reads_empty, reads_full, fetched_empty, fetched_full;
  logic [255:0] fetched, low_word;
  wire [31:0] sent_lanes = lanes_of(sending.first, sending.bytes);
  wire [63:0] needed = 64'(sent_lanes) << sending.local_at[4:0];
  wire burst_t sent = after_beat(sending);
  wire asks_high = has_low || needed[31:0] == '0;
  wire asks = ub_rd_valid && ub_rd_ready;
  wire joins = !fetched_empty && (!m_axi_wvalid || m_axi_wready);

  assign asked = '{
          lanes: sent_lanes,
          shift: sending.local_at[4:0],
          high: asks_high,
          completes: asks_high || needed[63:32] == '0,
          last: sent.bytes == '0
      };
  assign ub_rd_valid = sending.bytes != '0 && !reads_full && !fetched_full;
  assign ub_rd_addr = {sending.local_at[31:5] + 27'(asks_high), 5'b0};

  sample_fifo #(.WIDTH($bits(read_t))) reads (
      .clk, .rst_n, .push(asks), .tail(asked), .pop(joins), .head(arrived), .empty(reads_empty), .full(reads_full));
  sample_fifo #(.WIDTH(256)) answers (
      .clk, .rst_n, .push(ub_rd_rvalid), .tail(ub_rd_rdata), .pop(joins), .head(fetched), .empty(fetched_empty),
      .full(fetched_full));

  always_ff @(posedge clk) begin
    if (asks) begin
      has_low <= !asked.completes;
      if (asked.completes) sending <= sent;
    end
    if (step && outward) sending <= planned;
    if (joins) begin
      low_word <= fetched;
      m_axi_wdata <= 256'({fetched, arrived.high ? low_word : fetched} >> {arrived.shift, 3'b0});
      m_axi_wstrb <= arrived.lanes;
      m_axi_wlast <= arrived.last;
    end
    m_axi_wvalid <= joins ? arrived.completes : m_axi_wvalid && !m_axi_wready;
    if (!rst_n) {sending, has_low, m_axi_wvalid} <= '0;
  end

  // A command is done when its last word is stored, or its last burst answered.
  logic [15:0] unanswered;
  wire drained = (reading[0].bytes | reading[1].bytes | reading[2].bytes | reading[3].bytes) == '0 && strobes == '0;
  wire finishes = busy && !walking && drained && reads_empty && unanswered == '0;
  wire refused = (takes_beat && m_axi_rresp != '0) || (m_axi_bvalid && m_axi_bresp != '0);

  always_ff @(posedge clk) begin
    if (!rst_n) begin
      {busy, walking, addressing, done, error, id, unanswered} <= '0;
    end else begin
      if (cmd_valid && cmd_ready) {busy, walking} <= '1;
      if (step && line_ends && lines_left == 32'd1) walking <= 1'b0;
      if (finishes) busy <= 1'b0;
      addressing <= step || (addressing && !(outward ? m_axi_awready : m_axi_arready));
      id <= id + 2'(step);
      unanswered <= unanswered + 16'(step && outward) - 16'(m_axi_bvalid);
      done <= finishes;
      error <= refused || (error && !done);
    end
  end
endmodule
