// A digit-serial Montgomery multiplier: a * b / R mod MODULUS, where R = 2^(DIGIT_BITS * DIGITS)
// and DIGITS = ceil(WIDTH / DIGIT_BITS). MODULUS is odd, and a and b are below it.
//
// The edge at which `start` is high takes a and b. `done` is high for the one cycle that follows
// DIGITS further edges, and `product` holds from then until the next start.
module keyproof_mimc_multiplier #(
    parameter integer WIDTH = 8,
    parameter [WIDTH-1:0] MODULUS = 8'd239,
    parameter integer DIGIT_BITS = 4
) (
    input  wire clk,
    input  wire start,
    input  wire [WIDTH-1:0] a,
    input  wire [WIDTH-1:0] b,
    output wire done,
    output wire [WIDTH-1:0] product
);
  localparam integer DIGITS = (WIDTH + DIGIT_BITS - 1) / DIGIT_BITS;
  localparam integer SUM_BITS = WIDTH + DIGIT_BITS + 1;

  // -1 / odd mod 2^DIGIT_BITS. Each step of Newton's iteration doubles the bits that are right.
  function [DIGIT_BITS-1:0] negated_inverse(input [DIGIT_BITS-1:0] odd);
    integer right_bits;
    reg [DIGIT_BITS-1:0] inverse;
    begin
      inverse = 1;
      for (right_bits = 1; right_bits < DIGIT_BITS; right_bits = 2 * right_bits)
        inverse = inverse + inverse - inverse * inverse * odd;
      negated_inverse = -inverse;
    end
  endfunction

  localparam [DIGIT_BITS-1:0] QUOTIENT_FACTOR = negated_inverse(MODULUS[DIGIT_BITS-1:0]);

  // (total + digit * factor) / 2^DIGIT_BITS mod MODULUS: the multiple of MODULUS that is added
  // clears the low digit. A total below 2 * MODULUS stays so.
  function [WIDTH:0] accumulate(input [WIDTH:0] total, input [DIGIT_BITS-1:0] digit,
                                input [WIDTH-1:0] factor);
    reg [SUM_BITS-1:0] sum;
    reg [DIGIT_BITS-1:0] quotient;
    begin
      sum = {{DIGIT_BITS{1'b0}}, total} + digit * factor;
      quotient = sum[DIGIT_BITS-1:0] * QUOTIENT_FACTOR;
      sum = sum + quotient * MODULUS;
      accumulate = sum[SUM_BITS-1:DIGIT_BITS];
    end
  endfunction

  reg [WIDTH-1:0] digits_q, factor_q;
  reg [WIDTH:0] total_q;
  reg [DIGITS:0] step_q;  // one-hot, and zero when idle

  always @(posedge clk) begin
    if (start) begin
      digits_q <= a;
      factor_q <= b;
      total_q  <= 0;
      step_q   <= 1;
    end else begin
      step_q <= step_q << 1;
      if (|step_q[DIGITS-1:0]) begin
        digits_q <= digits_q >> DIGIT_BITS;
        total_q  <= accumulate(total_q, digits_q[DIGIT_BITS-1:0], factor_q);
      end
    end
  end

  assign done = step_q[DIGITS];
  assign product = total_q >= {1'b0, MODULUS} ? total_q[WIDTH-1:0] - MODULUS : total_q[WIDTH-1:0];
endmodule
