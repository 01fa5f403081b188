// LowMC's 3-bit S-box: S(a, b, c) = (a + bc, a + b + ac, a + b + c + ab), with a the highest bit.
module keyproof_lowmc_sbox (
    input  wire [2:0] x,
    output wire [2:0] y
);
  wire a, b, c;
  assign {a, b, c} = x;
  assign y = {a ^ (b & c), a ^ b ^ (a & c), a ^ b ^ c ^ (a & b)};
endmodule
