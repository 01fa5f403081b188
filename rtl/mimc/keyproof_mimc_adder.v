// a + b mod MODULUS, for a and b below MODULUS.
module keyproof_mimc_adder #(
    parameter integer WIDTH = 8,
    parameter [WIDTH-1:0] MODULUS = 8'd239
) (
    input  wire [WIDTH-1:0] a,
    input  wire [WIDTH-1:0] b,
    output wire [WIDTH-1:0] sum
);
  wire [WIDTH:0] whole = {1'b0, a} + {1'b0, b};

  assign sum = whole >= {1'b0, MODULUS} ? whole[WIDTH-1:0] - MODULUS : whole[WIDTH-1:0];
endmodule
