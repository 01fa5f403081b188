// SPEEDY's 6-bit S-box as two levels of NAND gates (section 3.3 and figure 3 of the paper).
// Each output is a disjunction of four products, and NAND(NAND(a), NAND(b)) is OR(AND(a), AND(b)).
module keyproof_speedy_sbox (
    input  wire [5:0] x,
    output wire [5:0] y
);
  // The paper counts bits from the most significant.
  wire x0, x1, x2, x3, x4, x5;
  wire y0, y1, y2, y3, y4, y5;
  assign {x0, x1, x2, x3, x4, x5} = x;
  assign y = {y0, y1, y2, y3, y4, y5};

  assign y0 = ~&{~&{x3, ~x5}, ~&{x3, x4, x2}, ~&{~x3, x1, x0}, ~&{x5, x4, x1}};
  assign y1 = ~&{~&{x5, x3, ~x2}, ~&{~x5, x3, ~x4}, ~&{x5, x2, x0}, ~&{~x3, ~x0, x1}};
  assign y2 = ~&{~&{~x3, x0, x4}, ~&{x3, x0, x1}, ~&{~x3, ~x4, x2}, ~&{~x0, ~x2, ~x5}};
  assign y3 = ~&{~&{~x0, x2, ~x3}, ~&{x0, x2, x4}, ~&{x0, ~x2, x5}, ~&{~x0, x3, x1}};
  assign y4 = ~&{~&{x0, ~x3}, ~&{x0, ~x4, ~x2}, ~&{~x0, x4, x5}, ~&{~x4, ~x2, x1}};
  assign y5 = ~&{~&{x2, x5}, ~&{~x2, ~x1, x4}, ~&{x2, x1, x0}, ~&{~x1, x0, x3}};
endmodule
