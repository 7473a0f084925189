// A small MTE2: DataCopy(local, global, count) from GM to UB, as AXI4 read bursts of 32-byte beats.
module copy_engine
  import ascsim_command_pkg::*;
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

    output logic         m_axi_arvalid,
    input  logic         m_axi_arready,
    output logic [ 47:0] m_axi_araddr,
    output logic [  7:0] m_axi_arlen,
    output logic [  2:0] m_axi_arsize,
    output logic [  1:0] m_axi_arburst,
    input  logic         m_axi_rvalid,
    output logic         m_axi_rready,
    input  logic [255:0] m_axi_rdata,

    output logic         ub_wr_valid,
    input  logic         ub_wr_ready,
    output logic [ 31:0] ub_wr_addr,
    output logic [255:0] ub_wr_data,
    output logic [ 31:0] ub_wr_strb
);
  wire [47:0] source = cmd_data[OPERAND1_ADDRESS_LSB+:48];
  wire [31:0] destination = cmd_data[OPERAND0_ADDRESS_LSB+:32];
  wire [26:0] blocks = cmd_data[COPY_LENGTH_LSB+5+:27];
  // Commands for memories that have no port here never arrive, so the spaces need no test.
  assign cmd_supported = cmd_data[OPCODE_LSB+:OPCODE_BITS] == OP_COPY_DATA_COPY && blocks != '0 &&
                         source[4:0] == '0 && destination[4:0] == '0;

  logic [26:0] to_request, to_write;
  wire [26:0] in_page = 27'd128 - 27'(m_axi_araddr[11:5]);
  wire [26:0] burst = to_request < in_page ? to_request : in_page;

  assign cmd_ready = to_write == '0;
  assign m_axi_arvalid = to_request != '0;
  assign m_axi_arlen = 8'(burst - 27'd1);
  assign m_axi_arsize = 3'd5;
  assign m_axi_arburst = 2'b01;
  assign m_axi_rready = ub_wr_ready;
  assign ub_wr_valid = m_axi_rvalid;
  assign ub_wr_data = m_axi_rdata;
  assign ub_wr_strb = '1;

  always_ff @(posedge clk) begin
    done <= rst_n && ub_wr_valid && ub_wr_ready && to_write == 27'd1;
    if (!rst_n) begin
      {to_request, to_write} <= '0;
    end else if (cmd_valid && cmd_ready) begin
      {to_request, to_write} <= {blocks, blocks};
      m_axi_araddr <= source;
      ub_wr_addr <= destination;
    end else begin
      if (m_axi_arvalid && m_axi_arready) begin
        to_request   <= to_request - burst;
        m_axi_araddr <= m_axi_araddr + 48'({burst, 5'b0});
      end
      if (ub_wr_valid && ub_wr_ready) begin
        to_write   <= to_write - 27'd1;
        ub_wr_addr <= ub_wr_addr + 32'd32;
      end
    end
  end
endmodule
