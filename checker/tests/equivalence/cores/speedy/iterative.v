// speedy-7-192, a round a cycle. `init` takes in the key, `next` starts a block, and `ready` is low
// during each. The key is the high part of its port, and `mode` must be 3'b101.
module iterative (
    input  wire clk, reset_n, init, next,
    input  wire [2:0] mode,
    input  wire [255:0] key,
    input  wire [191:0] block,
    output wire ready,
    output reg  [191:0] result
);
  reg loading, running;
  reg [2:0] round;
  reg [191:0] master_key, round_key;
  wire [191:0] next_state, next_key;

  speedy_round u_round (round, result, round_key, next_state, next_key);
  assign ready = !loading && !running;

  always @(posedge clk)
    if (!reset_n) {loading, running} <= 0;
    else if (loading) {loading, master_key} <= {1'b0, key[255:64]};
    else if (running) begin
      {result, round_key} <= {next_state, next_key};
      round <= round + 1;
      running <= round != 6;
    end else if (init) loading <= 1;
    else if (next && mode == 3'b101) begin
      result <= block;
      {running, round, round_key} <= {1'b1, 3'd0, master_key};
    end
endmodule
