// IEEE 754 arithmetic for the sample units: round to nearest even, with subnormals. See docs/numerics.md.
package sample_float_pkg;
  localparam logic [31:0] QUIET_NAN = 32'h7fc0_0000;
  localparam logic [30:0] INFINITY = 31'h7f80_0000;

  function automatic logic is_nan(input logic [30:0] magnitude);
    return magnitude > INFINITY;
  endfunction

  // The float nearest to significand x 2^(exponent - 127 - 47).
  function automatic logic [31:0] round_float(input logic sign, input logic signed [10:0] exponent,
                                              input logic [47:0] significand);
    logic [47:0] normal = significand;
    logic signed [10:0] biased = exponent;
    logic [10:0] shift;
    logic sticky = 1'b0;
    if (significand == '0) return {sign, 31'b0};
    for (int step = 32; step > 0; step = step >> 1) begin
      if (normal >> (48 - step) == '0) begin
        normal = normal << step;
        biased = biased - 11'(step);
      end
    end
    if (biased > 254) return {sign, INFINITY};
    if (biased < 1) begin
      shift  = 11'sd1 - biased;
      sticky = (normal >> shift) << shift != normal;
      normal = normal >> shift;
      biased = 0;
    end
    // A carry out of the fraction moves into the exponent.
    return {sign, {biased[7:0], normal[46:24]} + {30'b0, normal[23] && (sticky || normal[24] || normal[22:0] != '0)}};
  endfunction

  // Subnormals have the scale of exponent 1, and no hidden bit.
  function automatic logic [7:0] scale_of(input logic [7:0] exponent);
    return exponent == '0 ? 8'd1 : exponent;
  endfunction

  function automatic logic [23:0] significand_of(input logic [30:0] magnitude);
    return {magnitude[30:23] != '0, magnitude[22:0]};
  endfunction

  function automatic logic [31:0] float_add(input logic [31:0] a, input logic [31:0] b);
    logic [31:0] major = a[30:0] >= b[30:0] ? a : b;
    logic [31:0] minor = a[30:0] >= b[30:0] ? b : a;
    logic [7:0] distance = scale_of(major[30:23]) - scale_of(minor[30:23]);
    logic [47:0] high = {1'b0, significand_of(major[30:0]), 23'b0};
    logic [47:0] whole = {1'b0, significand_of(minor[30:0]), 23'b0};
    logic [47:0] low = whole >> distance;
    logic [47:0] sum;
    if (is_nan(major[30:0]) || (minor[30:0] == INFINITY && major[31] != minor[31])) return QUIET_NAN;
    if (major[30:0] == INFINITY) return major;
    low[0] = low[0] || low << distance != whole;
    sum = major[31] == minor[31] ? high + low : high - low;
    return round_float(sum == '0 ? a[31] && b[31] : major[31], 11'(scale_of(major[30:23])) + 11'd1, sum);
  endfunction

  function automatic logic [31:0] float_multiply(input logic [31:0] a, input logic [31:0] b);
    if (is_nan(a[30:0]) || is_nan(b[30:0])) return QUIET_NAN;
    if (a[30:0] == INFINITY || b[30:0] == INFINITY) begin
      return a[30:0] == '0 || b[30:0] == '0 ? QUIET_NAN : {a[31] ^ b[31], INFINITY};
    end
    return round_float(a[31] ^ b[31], 11'(scale_of(a[30:23])) + 11'(scale_of(b[30:23])) - 11'd126,
                       48'(significand_of(a[30:0])) * 48'(significand_of(b[30:0])));
  endfunction

  // The larger or the smaller one, where -0 lies below +0.
  function automatic logic [31:0] float_extreme(input logic [31:0] a, input logic [31:0] b, input logic larger);
    logic a_is_less = a[31] != b[31] ? a[31] : (a[30:0] < b[30:0]) != a[31];
    if (is_nan(a[30:0]) || is_nan(b[30:0])) return QUIET_NAN;
    return a_is_less == larger ? b : a;
  endfunction

  function automatic logic [31:0] float_relu(input logic [31:0] a);
    return is_nan(a[30:0]) ? QUIET_NAN : a[31] ? '0 : a;
  endfunction

  function automatic logic [31:0] half_to_float(input logic [15:0] a);
    logic [10:0] significand = {1'b0, a[9:0]};
    logic [7:0] exponent = 8'd113;
    if (a[14:10] == '1) return {a[15], 8'hff, a[9:0] != '0, a[8:0], 13'b0};
    if (a[14:10] != '0) return {a[15], 8'(a[14:10]) + 8'd112, a[9:0], 13'b0};
    if (a[9:0] == '0) return {a[15], 31'b0};
    for (int step = 0; step < 10; step++) begin
      if (!significand[10]) begin
        significand = significand << 1;
        exponent = exponent - 8'd1;
      end
    end
    return {a[15], exponent, significand[9:0], 13'b0};
  endfunction

  // With `saturate`, an overflow becomes the largest finite value and NaN becomes 0.
  function automatic logic [15:0] float_to_half(input logic [31:0] a, input logic saturate);
    logic subnormal = a[30:23] < 8'd113;
    // The ten fraction bits, and below them all that is lost.
    logic [34:0] aligned = 35'({significand_of(a[30:0]), 12'b0} >> (subnormal ? 8'd113 - a[30:23] : 8'd0));
    logic [17:0] code = {subnormal ? 8'd0 : a[30:23] - 8'd112, aligned[34:25]};
    if (is_nan(a[30:0])) return saturate ? '0 : {a[31], 6'h3f, a[21:13]};
    code = code + {17'b0, aligned[24] && (aligned[25] || aligned[23:0] != '0)};
    if (code >= 18'h7c00) return {a[31], saturate ? 15'h7bff : 15'h7c00};
    return {a[31], code[14:0]};
  endfunction
endpackage
