// AES-128 with T-tables in registered ROMs: a block a cycle, after 21 edges, with no reset.
module t_table (input wire clk, input wire [7:0] x, output reg [31:0] y);
  `include "sbox.vh"

  function [31:0] column(input [7:0] s);
    reg [7:0] twice;
    begin
      twice = {s[6:0], 1'b0} ^ (8'h1b & {8{s[7]}});
      column = {twice, s, s, twice ^ s};
    end
  endfunction

  reg [31:0] rom [0:255];
  integer i;
  initial for (i = 0; i < 256; i = i + 1) rom[i] = column(SBOX[2047-8*i-:8]);

  always @(posedge clk) y <= rom[x];
endmodule

module pipelined (input wire clk, input wire [127:0] key, plaintext, output wire [127:0] ciphertext);
  localparam [79:0] RCON = 80'h36_1b_80_40_20_10_08_04_02_01;

  reg [11*128-1:0] keys, state;
  always @(posedge clk) {keys[127:0], state[127:0]} <= {key, plaintext ^ key};

  genvar r, c;
  for (r = 0; r < 10; r = r + 1) begin : g_round
    wire [255:0] ring = {2{state[128*r+:128]}};
    wire [127:0] next_key;
    reg  [127:0] round_key;
    aes_next_key u_key (keys[128*r+:128], RCON[8*r+:8], next_key);
    always @(posedge clk) {round_key, keys[128*(r+1)+:128]} <= {next_key, round_key};

    for (c = 0; c < 4; c = c + 1) begin : g_column
      wire [31:0] t0, t1, t2, t3;
      t_table u_0 (clk, ring[255-32*c-:8], t0), u_1 (clk, ring[215-32*c-:8], t1),
              u_2 (clk, ring[175-32*c-:8], t2), u_3 (clk, ring[135-32*c-:8], t3);
      wire [31:0] mixed = r == 9 ? {t0[15:8], t1[15:8], t2[15:8], t3[15:8]} :
          t0 ^ {t1[7:0], t1[31:8]} ^ {t2[15:0], t2[31:16]} ^ {t3[23:0], t3[31:24]};
      always @(posedge clk) state[128*(r+1)+127-32*c-:32] <= mixed ^ round_key[127-32*c-:32];
    end
  end

  assign ciphertext = state[10*128+:128];
endmodule
