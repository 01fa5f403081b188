// SPEEDY's S-box as a ROM, made of an array of wires.
module speedy_sbox (input wire [5:0] x, output wire [5:0] y);
  wire [5:0] rom [0:63];
  assign rom[ 0] =  8; assign rom[ 1] =  0; assign rom[ 2] =  9; assign rom[ 3] =  3;
  assign rom[ 4] = 56; assign rom[ 5] = 16; assign rom[ 6] = 41; assign rom[ 7] = 19;
  assign rom[ 8] = 12; assign rom[ 9] = 13; assign rom[10] =  4; assign rom[11] =  7;
  assign rom[12] = 48; assign rom[13] =  1; assign rom[14] = 32; assign rom[15] = 35;
  assign rom[16] = 26; assign rom[17] = 18; assign rom[18] = 24; assign rom[19] = 50;
  assign rom[20] = 62; assign rom[21] = 22; assign rom[22] = 44; assign rom[23] = 54;
  assign rom[24] = 28; assign rom[25] = 29; assign rom[26] = 20; assign rom[27] = 55;
  assign rom[28] = 52; assign rom[29] =  5; assign rom[30] = 36; assign rom[31] = 39;
  assign rom[32] =  2; assign rom[33] =  6; assign rom[34] = 11; assign rom[35] = 15;
  assign rom[36] = 51; assign rom[37] = 23; assign rom[38] = 33; assign rom[39] = 21;
  assign rom[40] = 10; assign rom[41] = 27; assign rom[42] = 14; assign rom[43] = 31;
  assign rom[44] = 49; assign rom[45] = 17; assign rom[46] = 37; assign rom[47] = 53;
  assign rom[48] = 34; assign rom[49] = 38; assign rom[50] = 42; assign rom[51] = 46;
  assign rom[52] = 58; assign rom[53] = 30; assign rom[54] = 40; assign rom[55] = 60;
  assign rom[56] = 43; assign rom[57] = 59; assign rom[58] = 47; assign rom[59] = 63;
  assign rom[60] = 57; assign rom[61] = 25; assign rom[62] = 45; assign rom[63] = 61;
  assign y = rom[x];
endmodule
