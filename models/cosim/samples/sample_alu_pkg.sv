// What the sample vector ALU does to one block of 32 bytes.
package sample_alu_pkg;
  import sample_float_pkg::*;

  typedef enum logic [3:0] {
    ALU_NONE, ALU_ADD, ALU_SUB, ALU_MUL, ALU_MAX, ALU_MIN, ALU_RELU, ALU_LEAKY_RELU, ALU_AND, ALU_OR, ALU_NOT,
    ALU_FILL, ALU_CAST
  } operation_t;

  typedef struct packed {
    operation_t operation;
    logic floats;
    logic narrow_source;  // 16 bits per element, not 32
    logic narrow_result;
    logic saturate;
  } function_t;

  function automatic logic [31:0] float_lane(input operation_t operation, input logic [31:0] a, input logic [31:0] b);
    logic scales = operation == ALU_LEAKY_RELU && (a[31] || is_nan(a[30:0]));
    if (operation == ALU_MUL || scales) return float_multiply(a, b);
    if (operation == ALU_ADD || operation == ALU_SUB) return float_add(a, {b[31] ^ (operation == ALU_SUB), b[30:0]});
    if (operation == ALU_MAX || operation == ALU_MIN) return float_extreme(a, b, operation == ALU_MAX);
    return operation == ALU_RELU ? float_relu(a) : a;
  endfunction

  function automatic logic [31:0] integer_lane(input operation_t operation, input logic signed [31:0] a,
                                               input logic signed [31:0] b);
    case (operation)
      ALU_ADD:  return a + b;
      ALU_SUB:  return a - b;
      ALU_MUL:  return a * b;
      ALU_MAX:  return a < b ? b : a;
      ALU_MIN:  return a < b ? a : b;
      ALU_RELU: return a < 0 ? 0 : a;
      ALU_AND:  return a & b;
      ALU_OR:   return a | b;
      ALU_NOT:  return ~a;
      default:  return b;
    endcase
  endfunction

  // Halves are computed as floats: for these operations, rounding twice gives what rounding once does.
  // A cast has eight lanes, and its halves lie in the half of their block that `upper` names.
  function automatic logic [255:0] compute_block(input function_t f, input logic upper, input logic [255:0] a,
                                                 input logic [255:0] b);
    logic [255:0] result = '0;
    for (int lane = 0; lane < 16; lane++) begin
      if (lane < 8 || (f.narrow_source && f.narrow_result)) begin
        logic [3:0] slot = f.operation == ALU_CAST ? {upper, 3'(lane)} : 4'(lane);
        logic [31:0] x = f.narrow_source ? 32'($signed(a[16*slot+:16])) : a[32*slot[2:0]+:32];
        logic [31:0] y = f.narrow_source ? 32'($signed(b[16*slot+:16])) : b[32*slot[2:0]+:32];
        logic [31:0] z;
        if (f.floats && f.narrow_source) begin
          x = half_to_float(x[15:0]);
          y = half_to_float(y[15:0]);
        end
        if (f.floats) z = float_lane(f.operation, x, y);
        else z = integer_lane(f.operation, x, y);
        if (!f.narrow_result) result[32*slot[2:0]+:32] = z;
        else if (f.floats) result[16*slot+:16] = float_to_half(z, f.saturate);
        else result[16*slot+:16] = z[15:0];
      end
    end
    return result;
  endfunction
endpackage
