// One SPEEDY round, from just after its own key addition to just after the next one.
// Bit t of the paper, in row t / 6 and column t % 6, is index 191 - t.
module keyproof_speedy_round #(
    parameter [0:0] LAST = 1'b0,
    parameter [191:0] ROUND_CONSTANT = 192'd0
) (
    input  wire [191:0] x,
    input  wire [191:0] next_key,
    output reg  [191:0] y
);
  localparam [191:0] COLUMN_0 = {32{6'b100000}};

  // `ring` is the state followed by its first rows again. Its 192 bits from index TOP - 6a
  // downwards are the state with row i + a moved up to row i.
  localparam integer TOP = 383;

  function [191:0] shift_columns(input [191:0] state);
    reg [TOP:192-6*5] ring;
    begin
      ring = {state, state[191-:6*5]};
      shift_columns =
          (ring[TOP-:192] & COLUMN_0) | (ring[TOP-6*1-:192] & COLUMN_0 >> 1) |
          (ring[TOP-6*2-:192] & COLUMN_0 >> 2) | (ring[TOP-6*3-:192] & COLUMN_0 >> 3) |
          (ring[TOP-6*4-:192] & COLUMN_0 >> 4) | (ring[TOP-6*5-:192] & COLUMN_0 >> 5);
    end
  endfunction

  // MixColumns and both additions as one tree, three XORs deep (figure 4). The key and the
  // constant are off the critical path, so together they make the eighth leaf.
  function [191:0] merged_xor_tree(input [191:0] state, input [191:0] key_and_constant);
    reg [TOP:192-6*26] ring;
    begin
      ring = {state, state[191-:6*26]};
      merged_xor_tree =
          ((ring[TOP-:192] ^ ring[TOP-6*1-:192]) ^ (ring[TOP-6*5-:192] ^ ring[TOP-6*9-:192])) ^
          ((ring[TOP-6*15-:192] ^ ring[TOP-6*21-:192]) ^ (ring[TOP-6*26-:192] ^ key_and_constant));
    end
  endfunction

  wire [191:0] first_boxes, second_boxes;
  reg  [191:0] shifted;

  always @* shifted = shift_columns(first_boxes);

  genvar row;
  generate
    for (row = 0; row < 32; row = row + 1) begin : g_row
      keyproof_speedy_sbox u_first (.x(x[6*row+:6]), .y(first_boxes[6*row+:6]));
      keyproof_speedy_sbox u_second (.x(shifted[6*row+:6]), .y(second_boxes[6*row+:6]));
    end

    if (LAST) begin : g_last
      always @* y = second_boxes ^ next_key;
    end else begin : g_mix
      always @* y = merged_xor_tree(shift_columns(second_boxes), next_key ^ ROUND_CONSTANT);
    end
  endgenerate
endmodule
