// SPEEDY-r-192 encryption, unrolled and combinational.
// Leander, Moos, Moradi and Rasoolzadeh, "The SPEEDY Family of Block Ciphers", TCHES 2021.
// Bit t of the paper is index 191 - t of a port.
module keyproof_speedy #(
    parameter integer ROUNDS = 7  // 1 to 9
) (
    input  wire [191:0] key,
    input  wire [191:0] plaintext,
    output wire [191:0] ciphertext,
    // The state after each round, the first round lowest. Leave it open in a product.
    output wire [192*ROUNDS-1:0] states
);
  localparam integer MAX_ROUNDS = 9;

  // The fraction of pi. Round r takes the r-th line.
  localparam [192*MAX_ROUNDS-1:0] PI = {
    192'h243f6a8885a308d3_13198a2e03707344_a4093822299f31d0,
    192'h082efa98ec4e6c89_452821e638d01377_be5466cf34e90c6c,
    192'hc0ac29b7c97c50dd_3f84d5b5b5470917_9216d5d98979fb1b,
    192'hd1310ba698dfb5ac_2ffd72dbd01adfb7_b8e1afed6a267e96,
    192'hba7c9045f12c7f99_24a19947b3916cf7_0801f2e2858efc16,
    192'h636920d871574e69_a458fea3f4933d7e_0d95748f728eb658,
    192'h718bcd5882154aee_7b54a41dc25a59b5_9c30d5392af26013,
    192'hc5d1b023286085f0_ca417918b8db38ef_8e79dcb0603a180e,
    192'h6c9e0e8bb01e8a3e_d71577c1bd314b27_78af2fda55605c60
  };

  // The direction is that of the designers' code and test vectors. The paper's formula, which
  // moves bit t to position 7t + 1, is its inverse.
  function [191:0] permute_key(input [191:0] round_key);
    integer t;
    for (t = 0; t < 192; t = t + 1) permute_key[191-t] = round_key[191-(7*t+1)%192];
  endfunction

  genvar r;
  generate
    if (ROUNDS < 1 || ROUNDS > MAX_ROUNDS) begin : g_refuse
      speedy_needs_1_to_9_rounds u_error ();
    end

    for (r = 0; r < ROUNDS; r = r + 1) begin : g_round
      wire [191:0] round_key, next_key, x;
      (* round_boundary *) wire [191:0] y;

      if (r == 0) begin : g_first
        assign round_key = key;
        assign x = plaintext ^ key;
      end else begin : g_later
        assign round_key = g_round[r-1].next_key;
        assign x = g_round[r-1].y;
      end

      assign next_key = permute_key(round_key);

      keyproof_speedy_round #(
          .LAST(r == ROUNDS - 1),
          .ROUND_CONSTANT(PI[192*(MAX_ROUNDS-1-r)+:192])
      ) u_round (
          .x(x),
          .next_key(next_key),
          .y(y)
      );

      // The merged tree has already added the key that opens the paper's next round.
      assign states[192*r+:192] = r == ROUNDS - 1 ? y : y ^ next_key;
    end
  endgenerate

  assign ciphertext = g_round[ROUNDS-1].y;
endmodule
