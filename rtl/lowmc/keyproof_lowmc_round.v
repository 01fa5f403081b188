// One LowMC round: S-boxes on the low 3m bits, the linear layer, the constant, the round key.
module keyproof_lowmc_round #(
    parameter integer BLOCK_BITS = 3,
    parameter integer SBOXES = 1,
    parameter [BLOCK_BITS*BLOCK_BITS-1:0] LINEAR_LAYER = 9'b100_010_001,
    parameter [BLOCK_BITS-1:0] ROUND_CONSTANT = 0
) (
    input  wire [BLOCK_BITS-1:0] x,
    input  wire [BLOCK_BITS-1:0] round_key,
    output reg  [BLOCK_BITS-1:0] y
);
  wire [BLOCK_BITS-1:0] substituted, mixed;

  genvar j;
  generate
    for (j = 0; j < SBOXES; j = j + 1) begin : g_sbox
      keyproof_lowmc_sbox u_sbox (.x(x[3*j+:3]), .y(substituted[3*j+:3]));
    end

    if (3 * SBOXES < BLOCK_BITS) begin : g_identity
      assign substituted[BLOCK_BITS-1:3*SBOXES] = x[BLOCK_BITS-1:3*SBOXES];
    end
  endgenerate

  keyproof_lowmc_matrix #(
      .ROWS(BLOCK_BITS),
      .COLUMNS(BLOCK_BITS),
      .MATRIX(LINEAR_LAYER)
  ) u_linear_layer (
      .x(substituted),
      .y(mixed)
  );

  always @* y = mixed ^ ROUND_CONSTANT ^ round_key;
endmodule
