// A clocked core round the small LowMC reference, with a reset, a start pulse and an enable.
// Its output is ready WAIT + 1 edges after the start.
module handshake #(
    parameter WAIT = 1
) (
    input  wire clk_i, rst_ni, go_i, enable_i,
    input  wire [15:0] key_i, data_i,
    output reg  [15:0] data_o
);
  reg [15:0] key_q, data_q;
  reg [3:0] count_q;
  wire [15:0] result;

  lowmc_16_16_4_3_reference u_cipher (.key(key_q), .plaintext(data_q), .ciphertext(result));

  always @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      count_q <= 0;
      data_o  <= 0;
    end else if (go_i && enable_i && count_q == 0) begin
      count_q <= 1;
    end else if (count_q == WAIT) begin
      data_o <= result;
    end else if (count_q != 0) begin
      count_q <= count_q + 1;
    end
  end

  always @(posedge clk_i) if (go_i) {key_q, data_q} <= {key_i, data_i};
endmodule
