// AES-128 with no clock.
module unrolled (input wire [127:0] key, plaintext, output wire [127:0] ciphertext);
  localparam [79:0] RCON = 80'h36_1b_80_40_20_10_08_04_02_01;

  wire [127:0] keys [0:10], state [0:10];
  assign keys[0] = key;
  assign state[0] = plaintext ^ key;

  genvar r;
  for (r = 0; r < 10; r = r + 1) begin : g_round
    wire [127:0] next, mixed;
    aes_next_key u_key (keys[r], RCON[8*r+:8], next);
    aes_round u_round (state[r], r == 9, mixed);
    assign keys[r+1] = next;
    assign state[r+1] = mixed ^ next;
  end

  assign ciphertext = state[10];
endmodule
