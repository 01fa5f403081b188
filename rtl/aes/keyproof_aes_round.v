// One AES round (FIPS 197, section 5.1). Byte 4c + r of the state, in row r and column c,
// counts from the most significant end.
module keyproof_aes_round #(
    parameter [0:0] LAST = 1'b0
) (
    input  wire [127:0] x,
    input  wire [127:0] round_key,
    output reg  [127:0] y
);
  function [127:0] shift_rows(input [127:0] state);
    integer r, c;
    for (c = 0; c < 4; c = c + 1)
      for (r = 0; r < 4; r = r + 1)
        shift_rows[127-8*(4*c+r)-:8] = state[127-8*(4*((c+r)%4)+r)-:8];
  endfunction

  function [7:0] times_2(input [7:0] b);
    times_2 = {b[6:0], 1'b0} ^ (8'h1b & {8{b[7]}});
  endfunction

  function [7:0] times_3(input [7:0] b);
    times_3 = times_2(b) ^ b;
  endfunction

  function [127:0] mix_columns(input [127:0] state);
    integer c;
    reg [7:0] s0, s1, s2, s3;
    for (c = 0; c < 4; c = c + 1) begin
      {s0, s1, s2, s3} = state[32*c+:32];
      mix_columns[32*c+:32] = {
        times_2(s0) ^ times_3(s1) ^ s2 ^ s3,
        s0 ^ times_2(s1) ^ times_3(s2) ^ s3,
        s0 ^ s1 ^ times_2(s2) ^ times_3(s3),
        times_3(s0) ^ s1 ^ s2 ^ times_2(s3)
      };
    end
  endfunction

  wire [127:0] substituted;

  genvar i;
  generate
    for (i = 0; i < 16; i = i + 1) begin : g_sub_bytes
      keyproof_aes_sbox u_sbox (.x(x[8*i+:8]), .y(substituted[8*i+:8]));
    end

    if (LAST) begin : g_last
      always @* y = shift_rows(substituted) ^ round_key;
    end else begin : g_mix
      always @* y = mix_columns(shift_rows(substituted)) ^ round_key;
    end
  endgenerate
endmodule
