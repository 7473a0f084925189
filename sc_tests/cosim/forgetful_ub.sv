// A memory with one lane each way and words of 8 bytes. It inverts the lowest bit of byte 0x43.
module forgetful_ub (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        rd_valid,
    output logic        rd_ready,
    input  logic [31:0] rd_addr,
    output logic        rd_rvalid,
    output logic [63:0] rd_rdata,
    input  logic        wr_valid,
    output logic        wr_ready,
    input  logic [31:0] wr_addr,
    input  logic [63:0] wr_data,
    input  logic [ 7:0] wr_strb
);
  logic [7:0][7:0] words[32768];
  assign rd_ready = !wr_valid;
  assign wr_ready = 1'b1;

  always @(posedge clk) begin
    rd_rvalid <= rst_n && rd_valid && rd_ready;
    rd_rdata  <= words[rd_addr[17:3]] ^ (rd_addr == 32'h40 ? 64'h0100_0000 : 64'h0);
    for (int i = 0; i < 8; i++) begin
      if (wr_valid && wr_strb[i]) words[wr_addr[17:3]][i] <= wr_data[8*i+:8];
    end
  end
endmodule
