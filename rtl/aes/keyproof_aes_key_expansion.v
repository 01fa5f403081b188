// KeyExpansion (FIPS 197, section 5.2). Round key r is round_keys[128*r +: 128].
module keyproof_aes_key_expansion #(
    parameter integer KEY_BITS = 128
) (
    input  wire [KEY_BITS-1:0] key,
    output wire [128*(KEY_BITS/32+7)-1:0] round_keys
);
  localparam integer NK = KEY_BITS / 32;
  localparam integer WORDS = 4 * (NK + 7);
  localparam [79:0] RCON = 80'h01_02_04_08_10_20_40_80_1b_36;

  genvar i, b;
  generate
    for (i = 0; i < WORDS; i = i + 1) begin : g_word
      wire [31:0] w;

      if (i < NK) begin : g_key
        assign w = key[KEY_BITS-1-32*i-:32];
      end else if (i % NK == 0 || (NK > 6 && i % NK == 4)) begin : g_substituted
        wire [31:0] previous = g_word[i-1].w;
        wire [31:0] sub_word;

        for (b = 0; b < 4; b = b + 1) begin : g_byte
          keyproof_aes_sbox u_sbox (.x(previous[8*b+:8]), .y(sub_word[8*b+:8]));
        end

        if (i % NK == 0) begin : g_rotated
          assign w = g_word[i-NK].w ^ {sub_word[23:0], sub_word[31:24]} ^
              {RCON[87-8*(i/NK)-:8], 24'd0};
        end else begin : g_straight
          assign w = g_word[i-NK].w ^ sub_word;
        end
      end else begin : g_linear
        assign w = g_word[i-NK].w ^ g_word[i-1].w;
      end

      assign round_keys[128*(i/4)+32*(3-i%4)+:32] = w;
    end
  endgenerate
endmodule
