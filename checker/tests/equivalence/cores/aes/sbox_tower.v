// The AES S-box as gates, in the tower GF(16)[Y] / (Y^2 + Y + 8) over GF(2)[X] / (X^4 + X + 1).
module aes_sbox (input wire [7:0] x, output wire [7:0] y);
  // Row i is byte i. The way out takes in the linear part of the S-box's affine map.
  localparam [63:0] INTO_TOWER = 64'ha0_ac_d2_70_18_fc_04_a1;
  localparam [63:0] OUT_OF_TOWER = 64'h06_d0_ee_3b_25_69_3f_45;

  function [7:0] product(input [63:0] matrix, input [7:0] vector);
    integer i;
    for (i = 0; i < 8; i = i + 1) product[i] = ^(matrix[8*i+:8] & vector);
  endfunction

  function [3:0] times(input [3:0] a, input [3:0] b);
    reg [6:0] wide;
    begin
      wide = {3'b0, a & {4{b[0]}}} ^ {2'b0, a & {4{b[1]}}, 1'b0} ^
             {1'b0, a & {4{b[2]}}, 2'b0} ^ {a & {4{b[3]}}, 3'b0};
      times = wide[3:0] ^ {1'b0, wide[6:4]} ^ {wide[6:4], 1'b0};
    end
  endfunction

  wire [3:0] high, low;
  assign {high, low} = product(INTO_TOWER, x);
  wire [3:0] norm = times(times(high, high), 4'h8) ^ times(high ^ low, low);
  wire [3:0] norm_2 = times(norm, norm), norm_4 = times(norm_2, norm_2), norm_8 = times(norm_4, norm_4);
  wire [3:0] inverse = times(times(norm_2, norm_4), norm_8);
  assign y = product(OUT_OF_TOWER, {times(high, inverse), times(high ^ low, inverse)}) ^ 8'h63;
endmodule
