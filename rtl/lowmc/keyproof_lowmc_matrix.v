// The product of a constant binary matrix and a vector. Row i is MATRIX[COLUMNS*i +: COLUMNS].
module keyproof_lowmc_matrix #(
    parameter integer ROWS = 2,
    parameter integer COLUMNS = 2,
    parameter [ROWS*COLUMNS-1:0] MATRIX = 4'b10_01
) (
    input  wire [COLUMNS-1:0] x,
    output reg  [ROWS-1:0] y
);
  genvar i;
  generate
    for (i = 0; i < ROWS; i = i + 1) begin : g_row
      localparam [COLUMNS-1:0] ROW = MATRIX[COLUMNS*i+:COLUMNS];
      always @* y[i] = ^(x & ROW);
    end
  endgenerate
endmodule
