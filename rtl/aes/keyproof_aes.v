// AES encryption (FIPS 197), unrolled and combinational. Byte 0 is a port's most significant.
module keyproof_aes #(
    parameter integer KEY_BITS = 128  // 128 or 256
) (
    input  wire [KEY_BITS-1:0] key,
    input  wire [127:0] plaintext,
    output wire [127:0] ciphertext,
    // The state after each round, the first round lowest. Leave it open in a product.
    output wire [128*(KEY_BITS/32+6)-1:0] states
);
  localparam integer ROUNDS = KEY_BITS / 32 + 6;

  wire [128*(ROUNDS+1)-1:0] round_keys;

  keyproof_aes_key_expansion #(.KEY_BITS(KEY_BITS)) u_key_expansion (
      .key(key), .round_keys(round_keys)
  );

  genvar r;
  generate
    if (KEY_BITS != 128 && KEY_BITS != 256) begin : g_refuse
      aes_needs_128_or_256_key_bits u_error ();
    end

    for (r = 1; r <= ROUNDS; r = r + 1) begin : g_round
      wire [127:0] x;
      (* round_boundary *) wire [127:0] y;

      if (r == 1) begin : g_first
        assign x = plaintext ^ round_keys[127:0];
      end else begin : g_later
        assign x = g_round[r-1].y;
      end

      keyproof_aes_round #(.LAST(r == ROUNDS)) u_round (
          .x(x), .round_key(round_keys[128*r+:128]), .y(y)
      );

      assign states[128*(r-1)+:128] = y;
    end
  endgenerate

  assign ciphertext = g_round[ROUNDS].y;
endmodule
