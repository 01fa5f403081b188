// The steps that the AES-128 cores share. Each needs one of the sbox_*.v files.
module aes_sub_word (input wire [31:0] x, output wire [31:0] y);
  aes_sbox u_bytes [3:0] (.x(x), .y(y));
endmodule

module aes_next_key (input wire [127:0] key, input wire [7:0] rcon, output wire [127:0] next);
  wire [31:0] substituted;
  aes_sub_word u_word ({key[23:0], key[31:24]}, substituted);
  wire [31:0] w0 = key[127:96] ^ substituted ^ {rcon, 24'b0};
  wire [31:0] w1 = key[95:64] ^ w0, w2 = key[63:32] ^ w1, w3 = key[31:0] ^ w2;
  assign next = {w0, w1, w2, w3};
endmodule

// A round without its key.
module aes_round (input wire [127:0] x, input wire last, output wire [127:0] y);
  function [7:0] twice(input [7:0] b);
    twice = b[7] ? (b << 1) ^ 8'h1b : b << 1;
  endfunction

  function [7:0] mixed(input [31:0] w);
    mixed = twice(w[31:24] ^ w[23:16]) ^ w[23:16] ^ w[15:8] ^ w[7:0];
  endfunction

  wire [255:0] ring = {x, x};
  genvar c;
  for (c = 0; c < 4; c = c + 1) begin : g_column
    wire [31:0] s;
    aes_sub_word u_word (
        {ring[255-32*c-:8], ring[215-32*c-:8], ring[175-32*c-:8], ring[135-32*c-:8]}, s);
    assign y[127-32*c-:32] = last ? s : {
      mixed(s), mixed({s[23:0], s[31:24]}), mixed({s[15:0], s[31:16]}), mixed({s[7:0], s[31:8]})
    };
  end
endmodule
