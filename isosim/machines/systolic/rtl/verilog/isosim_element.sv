// One word of the round S = (S >> RADIX) + quotient * N + digit * B, where N = (p + 1) >> RADIX.
// Consecutive cycles belong to the two lanes in turn.
//
// The hierarchy is kept so that synthesis cannot see N, and gives every product its DSP blocks.
(* keep_hierarchy = "yes" *)
module isosim_element #(
    parameter int RADIX = 16,
    // 0 leaves out the product with N, for a word of N that is zero.
    parameter bit REDUCES = 1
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
  logic [RADIX-1:0] b_q, other_b_q, shifted;
  logic [2*RADIX-1:0] product, reduction;
  logic [TotalBits-1:0] total;

  assign shifted = first_o ? '0 : sum_above_i;
  assign product = digit_o * b_q;
  assign reduction = REDUCES ? quotient_o * reducer_i : '0;
  assign total = TotalBits'(product) + TotalBits'(reduction) + TotalBits'(shifted)
      + TotalBits'(carry_i);

  always_ff @(posedge clk_i) begin
    first_o <= first_i;
    digit_o <= digit_i;
    quotient_o <= quotient_i;
    b_q <= first_i ? staged_b_i : other_b_q;
    other_b_q <= b_q;
    {carry_o, sum_o} <= total;
  end
endmodule
