// One word of the round S = (S >> RADIX) + quotient * N + digit * B, where N is the array's REDUCER.
// Consecutive cycles belong to the two lanes in turn.
//
// The hierarchy is kept so that synthesis cannot see N, and gives every product its DSP blocks.
(* keep_hierarchy = "yes" *)
module isosim_element #(
    parameter int RADIX = 16,
    // 0 leaves out the product with N, for a word of N that is zero.
    parameter bit REDUCES = 1,
    // The sides of one multiplier block.
    parameter int TILE_DIGIT = 17,
    parameter int TILE_OPERAND = 24,
    // 1 makes the two products a cycle ahead, from the values that are entering. No result moves.
    parameter bit HOLD_PRODUCTS = 0,
    parameter bit CARRY_CHAINS = 0
) (
    input  logic             clk_i,
    // The next cycle's round.
    input  logic             first_i,
    input  logic [RADIX-1:0] digit_i,
    input  logic [RADIX-1:0] quotient_i,
    input  logic [RADIX-1:0] staged_b_i,
    // This cycle's round, for the next element.
    output logic             first_o,
    output logic [RADIX-1:0] digit_o,
    output logic [RADIX-1:0] quotient_o,
    input  logic [RADIX-1:0] reducer_i,
    input  logic [RADIX-1:0] sum_above_i,
    input  logic [  RADIX:0] carry_i,
    output logic [RADIX-1:0] sum_o,
    output logic [  RADIX:0] carry_o
);
  localparam int TotalBits = 2 * RADIX + 1;

  // The two lanes' words of B change places every cycle.
  logic [RADIX-1:0] b_d, b_q, other_b_q, shifted;
  logic [2*RADIX-1:0] product, reduction;
  logic [TotalBits-1:0] total;

  assign b_d = first_i ? staged_b_i : other_b_q;
  assign shifted = first_o ? '0 : sum_above_i;

  isosim_tiled_product #(
      .WIDTH (RADIX),
      .TILE_A(TILE_DIGIT),
      .TILE_B(TILE_OPERAND),
      .HOLD_PRODUCTS(HOLD_PRODUCTS),
      .CARRY_CHAINS(CARRY_CHAINS)
  ) u_product (
      .clk_i(clk_i),
      .a_i(HOLD_PRODUCTS ? digit_i : digit_o),
      .b_i(HOLD_PRODUCTS ? b_d : b_q),
      .product_o(product)
  );

  isosim_tiled_product #(
      .WIDTH (RADIX),
      .TILE_A(TILE_DIGIT),
      .TILE_B(TILE_OPERAND),
      .HOLD_PRODUCTS(HOLD_PRODUCTS),
      .CARRY_CHAINS(CARRY_CHAINS)
  ) u_reduction (
      .clk_i(clk_i),
      .a_i(HOLD_PRODUCTS ? quotient_i : quotient_o),
      .b_i(reducer_i),
      .product_o(reduction)
  );

  isosim_sum #(
      .WIDTH(TotalBits),
      .TERMS(4),
      .CARRY_CHAINS(CARRY_CHAINS)
  ) u_total (
      .terms_i({
        TotalBits'(carry_i),
        TotalBits'(shifted),
        REDUCES ? TotalBits'(reduction) : TotalBits'(0),
        TotalBits'(product)
      }),
      .sum_o(total)
  );

  always_ff @(posedge clk_i) begin
    first_o <= first_i;
    digit_o <= digit_i;
    quotient_o <= quotient_i;
    b_q <= b_d;
    other_b_q <= b_q;
    {carry_o, sum_o} <= total;
  end
endmodule
