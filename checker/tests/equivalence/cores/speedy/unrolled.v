// speedy-7-192 with no clock.
module unrolled (input wire [191:0] key, plaintext, output wire [191:0] ciphertext);
  wire [191:0] keys [0:7], state [0:7];
  assign {keys[0], state[0]} = {key, plaintext};

  genvar r;
  for (r = 0; r < 7; r = r + 1) begin : g_round
    localparam [2:0] ROUND = r;
    speedy_round u_round (ROUND, state[r], keys[r], state[r+1], keys[r+1]);
  end

  assign ciphertext = state[7];
endmodule
