// AES-128, a round a cycle. `init` fills a memory with round keys, `next` starts a block, and
// `ready` is low during each. The key is the high half of its port, and `mode` must be 3'b101.
module iterative (
    input  wire clk, reset_n, init, next,
    input  wire [2:0] mode,
    input  wire [255:0] key,
    input  wire [127:0] block,
    output wire ready,
    output reg  [127:0] result
);
  localparam [1:0] IDLE = 0, EXPAND = 1, ENCRYPT = 2;

  reg [1:0] phase;
  reg [3:0] round;
  reg [7:0] rcon;
  reg [127:0] latest, keys [0:10];
  wire [127:0] next_key, mixed;

  aes_next_key u_key (latest, rcon, next_key);
  aes_round u_round (result, round == 10, mixed);
  assign ready = phase == IDLE;

  always @(posedge clk or negedge reset_n)
    if (!reset_n) phase <= IDLE;
    else if (!ready) phase <= round == 10 ? IDLE : phase;
    else if (init) phase <= EXPAND;
    else if (next && mode == 3'b101) phase <= ENCRYPT;

  always @(posedge clk) begin
    round <= ready ? 1 : round + 1;
    case (phase)
      IDLE:
        if (init) begin
          latest <= key[255:128];
          keys[0] <= key[255:128];
          rcon <= 1;
        end else if (next) result <= block ^ keys[0];
      EXPAND: begin
        latest <= next_key;
        keys[round] <= next_key;
        rcon <= {rcon[6:0], 1'b0} ^ (rcon[7] ? 8'h1b : 8'h00);
      end
      default: result <= mixed ^ keys[round];
    endcase
  end
endmodule
