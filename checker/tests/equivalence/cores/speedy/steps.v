// The round that the speedy-7-192 cores share. It needs one of the sbox_*.v files.
// Index t of a state is the paper's bit t.
module speedy_round (
    input  wire [2:0] round,
    input  wire [0:191] x, key,
    output wire [0:191] y, next_key
);
  reg [0:191] constant;
  always @*
    case (round)
      0: constant = 192'h243f6a8885a308d3_13198a2e03707344_a4093822299f31d0;
      1: constant = 192'h082efa98ec4e6c89_452821e638d01377_be5466cf34e90c6c;
      2: constant = 192'hc0ac29b7c97c50dd_3f84d5b5b5470917_9216d5d98979fb1b;
      3: constant = 192'hd1310ba698dfb5ac_2ffd72dbd01adfb7_b8e1afed6a267e96;
      4: constant = 192'hba7c9045f12c7f99_24a19947b3916cf7_0801f2e2858efc16;
      5: constant = 192'h636920d871574e69_a458fea3f4933d7e_0d95748f728eb658;
      default: constant = 192'bx;
    endcase

  function [0:191] shift_columns(input [0:191] state);
    integer t;
    for (t = 0; t < 192; t = t + 1) shift_columns[t] = state[(t+6*(t%6))%192];
  endfunction

  function [0:191] permute(input [0:191] state);
    integer t;
    for (t = 0; t < 192; t = t + 1) permute[t] = state[(7*t+1)%192];
  endfunction

  wire [0:191] first, second;
  wire [0:191] keyed = x ^ key, shifted = shift_columns(first);
  genvar row;
  for (row = 0; row < 32; row = row + 1) begin : g_row
    speedy_sbox u_first (keyed[6*row+:6], first[6*row+:6]);
    speedy_sbox u_second (shifted[6*row+:6], second[6*row+:6]);
  end

  wire [0:383] ring = {2{shift_columns(second)}};
  wire [0:191] mixed = ring[0+:192] ^ ring[6+:192] ^ ring[30+:192] ^ ring[54+:192] ^
                       ring[90+:192] ^ ring[126+:192] ^ ring[156+:192];
  assign next_key = permute(key);
  assign y = round == 6 ? second ^ next_key : mixed ^ constant;
endmodule
