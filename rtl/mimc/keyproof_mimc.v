// MiMC encryption over a prime field: x <- (x + key + c_i)^EXPONENT for each round, then add the
// key. Albrecht, Grassi, Rechberger, Roy and Tiessen, "MiMC", Asiacrypt 2016.
//
// Raise `start` for one edge, which takes the key and the plaintext, both below MODULUS. Counting
// that edge, the ciphertext is ready and `done` is high after
//     1 + ROUNDS * (1 + EXPONENT * (ceil(WIDTH / DIGIT_BITS) + 1))
// edges, whatever the inputs. `start` sets every register that matters, so there is no reset.
//
// The defaults are a toy. `keyproof export verilog --reference` writes a module that sets the
// parameters of a real instance.
module keyproof_mimc #(
    parameter integer WIDTH = 8,
    parameter [WIDTH-1:0] MODULUS = 8'd239,
    parameter integer EXPONENT = 5,
    parameter integer ROUNDS = 4,
    parameter [ROUNDS*WIDTH-1:0] ROUND_CONSTANTS = 32'h2b_c4_71_00,  // round 0 lowest
    parameter integer DIGIT_BITS = 4  // the multiplier takes this many bits a cycle
) (
    input  wire clk,
    input  wire start,
    input  wire [WIDTH-1:0] key,
    input  wire [WIDTH-1:0] plaintext,
    output wire [WIDTH-1:0] ciphertext,
    output reg  done,
    // `strobe` is high for one cycle after each round, and `state` is then that round's result.
    output wire [WIDTH-1:0] state,
    output reg  strobe
);
  localparam integer DIGITS = (WIDTH + DIGIT_BITS - 1) / DIGIT_BITS;
  localparam integer ROUND_BITS = $clog2(ROUNDS);
  localparam integer LAST_ROUND = ROUNDS - 1;

  function [WIDTH-1:0] power_of_two(input integer exponent);
    integer i;
    reg [WIDTH:0] power;
    begin
      power = 1;
      for (i = 0; i < exponent; i = i + 1) begin
        power = power << 1;
        if (power >= {1'b0, MODULUS}) power = power - {1'b0, MODULUS};
      end
      power_of_two = power[WIDTH-1:0];
    end
  endfunction

  localparam [WIDTH-1:0] R_SQUARED = power_of_two(2 * DIGIT_BITS * DIGITS);

  wire [WIDTH-1:0] round_constants[0:ROUNDS-1];

  genvar r;
  generate
    if (!MODULUS[0] || EXPONENT < 2 || ROUNDS < 2 || DIGIT_BITS > WIDTH) begin : g_refuse
      mimc_needs_an_odd_modulus_two_rounds_and_a_digit_that_fits u_error ();
    end

    for (r = 0; r < ROUNDS; r = r + 1) begin : g_constant
      assign round_constants[r] = ROUND_CONSTANTS[WIDTH*r+:WIDTH];
    end
  endgenerate

  reg [WIDTH-1:0] key_q, x_q, scaled_base_q;
  reg [ROUND_BITS-1:0] round_q;
  // One-hot. Bit 0 opens a round, and bit i waits for its i-th product.
  reg [EXPONENT:0] phase_q;

  wire [WIDTH-1:0] keyed, base, product;
  wire product_done;

  keyproof_mimc_adder #(.WIDTH(WIDTH), .MODULUS(MODULUS)) u_add_key (
      .a(x_q), .b(key_q), .sum(keyed)
  );
  keyproof_mimc_adder #(.WIDTH(WIDTH), .MODULUS(MODULUS)) u_add_constant (
      .a(keyed), .b(round_constants[round_q]), .sum(base)
  );

  // The first product is base * R. A Montgomery product with that is a plain product with the
  // base, so product i is base^i from the second on, and the state needs no conversion.
  keyproof_mimc_multiplier #(
      .WIDTH(WIDTH),
      .MODULUS(MODULUS),
      .DIGIT_BITS(DIGIT_BITS)
  ) u_multiplier (
      .clk(clk),
      .start(phase_q[0] || (product_done && |phase_q[EXPONENT-1:1])),
      .a(|phase_q[1:0] ? base : product),
      .b(phase_q[0] ? R_SQUARED : phase_q[1] ? product : scaled_base_q),
      .done(product_done),
      .product(product)
  );

  always @(posedge clk) begin
    strobe <= 1'b0;
    if (start) begin
      key_q   <= key;
      x_q     <= plaintext;
      round_q <= 0;
      phase_q <= 1;
      done    <= 1'b0;
    end else if (phase_q[0] || product_done) begin
      phase_q <= phase_q << 1;
      if (phase_q[1]) scaled_base_q <= product;
      if (phase_q[EXPONENT]) begin
        x_q    <= product;
        strobe <= 1'b1;
        if (round_q == LAST_ROUND[ROUND_BITS-1:0]) begin
          done <= 1'b1;
        end else begin
          round_q <= round_q + 1'b1;
          phase_q <= 1;
        end
      end
    end
  end

  assign ciphertext = keyed;
  assign state = x_q;
endmodule
