// A banked SRAM with its arbiter, laid out like UB: rows of 32 bytes take 16 bank groups in turn, and the bank within
// a group changes every 64 KiB.
//
// In a cycle a group reads one row and writes one row, in different banks. The lowest lane wins, and writes go first.
// Lanes that read the same row share the access.
module sample_ub #(
    parameter int READ_LANES  = 16,
    parameter int WRITE_LANES = 8,
    parameter int ROW_BITS    = 14
) (
    input  logic        clk,
    input  logic        rst_n,
    output logic [31:0] capacity,

    input  logic [READ_LANES-1:0]        rd_valid,
    output logic [READ_LANES-1:0]        rd_ready,
    /* verilator lint_off UNUSEDSIGNAL */  // only the bits that name a row
    input  logic [READ_LANES-1:0][ 31:0] rd_addr,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [READ_LANES-1:0]        rd_rvalid,
    output logic [READ_LANES-1:0][255:0] rd_rdata,

    input  logic [WRITE_LANES-1:0]        wr_valid,
    output logic [WRITE_LANES-1:0]        wr_ready,
    /* verilator lint_off UNUSEDSIGNAL */  // only the bits that name a row
    input  logic [WRITE_LANES-1:0][ 31:0] wr_addr,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [WRITE_LANES-1:0][255:0] wr_data,
    input  logic [WRITE_LANES-1:0][ 31:0] wr_strb
);
  typedef struct packed {
    logic [ROW_BITS-12:0] bank;
    logic [6:0] line;
    logic [3:0] group;
  } row_t;

  logic [255:0] rows[1<<ROW_BITS];
  assign capacity = 32 << ROW_BITS;

  always_comb begin
    logic [15:0] reading, writing;
    row_t [15:0] read_row, written_row;
    row_t row;
    {reading, writing, read_row, written_row} = '0;
    for (int lane = 0; lane < WRITE_LANES; lane++) begin
      row = wr_addr[lane][5+:ROW_BITS];
      wr_ready[lane] = wr_valid[lane] && !writing[row.group];
      if (wr_ready[lane]) {writing[row.group], written_row[row.group]} = {1'b1, row};
    end
    for (int lane = 0; lane < READ_LANES; lane++) begin
      row = rd_addr[lane][5+:ROW_BITS];
      rd_ready[lane] = rd_valid[lane] && (!reading[row.group] || read_row[row.group] == row) &&
                       !(writing[row.group] && written_row[row.group].bank == row.bank);
      if (rd_ready[lane]) {reading[row.group], read_row[row.group]} = {1'b1, row};
    end
  end

  function automatic logic [255:0] merged(input logic [255:0] old, input logic [255:0] data, input logic [31:0] strobe);
    logic [255:0] result = old;
    for (int i = 0; i < 32; i++) begin
      if (strobe[i]) result[8*i+:8] = data[8*i+:8];
    end
    return result;
  endfunction

  always_ff @(posedge clk) rd_rvalid <= rst_n ? rd_ready : '0;

  for (genvar lane = 0; lane < READ_LANES; lane++) begin : read
    always_ff @(posedge clk) begin
      if (rd_ready[lane]) rd_rdata[lane] <= rows[rd_addr[lane][5+:ROW_BITS]];
    end
  end

  for (genvar lane = 0; lane < WRITE_LANES; lane++) begin : write
    wire [ROW_BITS-1:0] row = wr_addr[lane][5+:ROW_BITS];
    always_ff @(posedge clk) begin
      if (wr_ready[lane]) rows[row] <= merged(rows[row], wr_data[lane], wr_strb[lane]);
    end
  end
endmodule
