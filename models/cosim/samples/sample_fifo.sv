// A first-in, first-out queue. Its user never pushes a full one or pops an empty one.
module sample_fifo #(
    parameter int WIDTH = 8,
    parameter int DEPTH_BITS = 3
) (
    input  logic             clk,
    input  logic             rst_n,
    input  logic             push,
    input  logic [WIDTH-1:0] tail,
    input  logic             pop,
    output logic [WIDTH-1:0] head,
    output logic             empty,
    output logic             full
);
  logic [WIDTH-1:0] slots[1<<DEPTH_BITS];
  logic [DEPTH_BITS:0] pushed, popped;

  assign head  = slots[popped[DEPTH_BITS-1:0]];
  assign empty = pushed == popped;
  assign full  = pushed == {!popped[DEPTH_BITS], popped[DEPTH_BITS-1:0]};

  always_ff @(posedge clk) begin
    if (push) slots[pushed[DEPTH_BITS-1:0]] <= tail;
    if (!rst_n) begin
      pushed <= '0;
      popped <= '0;
    end else begin
      if (push) pushed <= pushed + 1'b1;
      if (pop) popped <= popped + 1'b1;
    end
  end
endmodule
