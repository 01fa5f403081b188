// speedy-7-192: a block a cycle, after 8 edges, with no reset.
module pipelined (input wire clk, input wire [191:0] key, plaintext, output wire [191:0] ciphertext);
  reg [191:0] keys [0:7], state [0:7];
  always @(posedge clk) {keys[0], state[0]} <= {key, plaintext};

  genvar r;
  for (r = 0; r < 7; r = r + 1) begin : g_round
    localparam [2:0] ROUND = r;
    wire [191:0] next_state, next_key;
    speedy_round u_round (ROUND, state[r], keys[r], next_state, next_key);
    always @(posedge clk) {keys[r+1], state[r+1]} <= {next_key, next_state};
  end

  assign ciphertext = state[7];
endmodule
