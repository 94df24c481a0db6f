// The low end of an array whose prime is not -1 modulo 2^RADIX. It finds each round's quotient, and
// in the next cycle what the lowest word of the sum, plus the quotient times that of p, carries.
(* keep_hierarchy = "yes" *)
module isosim_quotient #(
    parameter int RADIX = 16,
    // isosim_element describes these.
    parameter int TILE_DIGIT = 17,
    parameter int TILE_OPERAND = 24,
    parameter bit CARRY_CHAINS = 0
) (
    input  logic             clk_i,
    input  logic [RADIX-1:0] sum_i,
    // -1 / p and p, both modulo 2^RADIX. As ports, they get their multiplier blocks.
    input  logic [RADIX-1:0] inverse_i,
    input  logic [RADIX-1:0] modulus_i,
    output logic [RADIX-1:0] quotient_o,
    output logic [  RADIX:0] carry_o
);
  logic [RADIX-1:0] quotient_q, high, unused_low, unused_high;

  isosim_tiled_product #(
      .WIDTH(RADIX),
      .TILE_A(TILE_DIGIT),
      .TILE_B(TILE_OPERAND),
      .LOW_HALF(1'b1),
      .CARRY_CHAINS(CARRY_CHAINS)
  ) u_quotient (
      .clk_i(clk_i),
      .a_i(sum_i),
      .b_i(inverse_i),
      .product_o({unused_high, quotient_o})
  );

  always_ff @(posedge clk_i) quotient_q <= quotient_o;

  isosim_tiled_product #(
      .WIDTH(RADIX),
      .TILE_A(TILE_DIGIT),
      .TILE_B(TILE_OPERAND),
      .CARRY_CHAINS(CARRY_CHAINS)
  ) u_carry (
      .clk_i(clk_i),
      .a_i(quotient_q),
      .b_i(modulus_i),
      .product_o({high, unused_low})
  );

  // The product's low word and the sum's add up to 2^RADIX, unless both are 0.
  assign carry_o = {1'b0, high} + (RADIX + 1)'(quotient_q != 0);
endmodule
