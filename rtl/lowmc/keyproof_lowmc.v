// LowMC encryption, unrolled and combinational. State bit i is index i of a port.
// Albrecht, Rechberger, Schneider, Tiessen and Zohner, "Ciphers for MPC and FHE", Eurocrypt 2015.
//
// The defaults are a toy. `keyproof export verilog --reference` writes a module that sets the
// parameters of a real instance. In each table, round 0 and row 0 are lowest.
module keyproof_lowmc #(
    parameter integer BLOCK_BITS = 4,
    parameter integer KEY_BITS = 4,
    parameter integer SBOXES = 1,
    parameter integer ROUNDS = 2,
    parameter [ROUNDS*BLOCK_BITS*BLOCK_BITS-1:0] LINEAR_LAYERS = 32'h7bde_8cef,
    parameter [ROUNDS*BLOCK_BITS-1:0] ROUND_CONSTANTS = 8'h5c,
    parameter [(ROUNDS+1)*BLOCK_BITS*KEY_BITS-1:0] KEY_MATRICES = 48'h137f_edb7_8421
) (
    input  wire [KEY_BITS-1:0] key,
    input  wire [BLOCK_BITS-1:0] plaintext,
    output wire [BLOCK_BITS-1:0] ciphertext,
    // The state after each round, the first round lowest. Leave it open in a product.
    output wire [BLOCK_BITS*ROUNDS-1:0] states
);
  localparam integer LAYER_BITS = BLOCK_BITS * BLOCK_BITS;
  localparam integer KEY_MATRIX_BITS = BLOCK_BITS * KEY_BITS;

  genvar r;
  generate
    if (SBOXES < 1 || 3 * SBOXES > BLOCK_BITS || ROUNDS < 1) begin : g_refuse
      lowmc_needs_a_round_and_sboxes_that_fit_the_block u_error ();
    end

    for (r = 0; r <= ROUNDS; r = r + 1) begin : g_round
      wire [BLOCK_BITS-1:0] round_key;
      (* round_boundary *) wire [BLOCK_BITS-1:0] y;

      keyproof_lowmc_matrix #(
          .ROWS(BLOCK_BITS),
          .COLUMNS(KEY_BITS),
          .MATRIX(KEY_MATRICES[KEY_MATRIX_BITS*r+:KEY_MATRIX_BITS])
      ) u_key_matrix (
          .x(key),
          .y(round_key)
      );

      if (r == 0) begin : g_whitening
        assign y = plaintext ^ round_key;
      end else begin : g_full
        keyproof_lowmc_round #(
            .BLOCK_BITS(BLOCK_BITS),
            .SBOXES(SBOXES),
            .LINEAR_LAYER(LINEAR_LAYERS[LAYER_BITS*(r-1)+:LAYER_BITS]),
            .ROUND_CONSTANT(ROUND_CONSTANTS[BLOCK_BITS*(r-1)+:BLOCK_BITS])
        ) u_round (
            .x(g_round[r-1].y),
            .round_key(round_key),
            .y(y)
        );

        assign states[BLOCK_BITS*(r-1)+:BLOCK_BITS] = y;
      end
    end
  endgenerate

  assign ciphertext = g_round[ROUNDS].y;
endmodule
