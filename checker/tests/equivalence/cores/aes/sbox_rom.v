// The AES S-box as a ROM.
module aes_sbox (input wire [7:0] x, output wire [7:0] y);
  `include "sbox.vh"

  reg [7:0] rom [0:255];
  integer i;
  initial for (i = 0; i < 256; i = i + 1) rom[i] = SBOX[2047-8*i-:8];

  assign y = rom[x];
endmodule
