// Addition and subtraction modulo 2p. Each passes the pipeline twice, STAGES cycles apart: first
// for a ± b, then, fed back, for its reduction. A new pass can enter in every cycle.
module isosim_adder #(
    parameter int WIDTH = 63,
    parameter int STAGES = 2,
    // STAGES * CHUNK_BITS exceeds WIDTH, so that a sum or a sign fits.
    parameter int CHUNK_BITS = 32,
    parameter int BLOCK_BITS = 32,
    parameter logic [WIDTH-1:0] TWICE_MODULUS = 0
) (
    input  logic             clk_i,
    // gated: input  logic [STAGES-1:0] ages_i,
    // With all three low, a pass computes a + b.
    input  logic             subtract_i,
    input  logic             reduce_sum_i,
    input  logic             reduce_difference_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    output logic [WIDTH-1:0] result_o
);
  localparam int Bits = STAGES * CHUNK_BITS;

  logic [Bits-1:0] right, left, sum;
  logic reduce, negate, reduced_sum, reduced_difference, was_in_range;

  assign reduce = reduce_sum_i || reduce_difference_i;
  assign negate = subtract_i || reduce_sum_i;
  assign right  = reduce ? Bits'(TWICE_MODULUS) : Bits'(b_i);

  isosim_adder_stages #(
      .STAGES(STAGES),
      .CHUNK_BITS(CHUNK_BITS),
      .BLOCK_BITS(BLOCK_BITS),
      .TAG_BITS(2)
  ) u_stages (
      .clk_i(clk_i),
      // gated: .ages_i(ages_i),
      .left_i(reduce ? sum : Bits'(a_i)),
      .right_i(negate ? ~right : right),
      .carry_i(negate),
      .tag_i({reduce_sum_i, reduce_difference_i}),
      .left_o(left),
      .sum_o(sum),
      .tag_o({reduced_sum, reduced_difference})
  );

  assign was_in_range = reduced_sum && sum[Bits-1] || reduced_difference && !left[Bits-1];
  assign result_o = WIDTH'(was_in_range ? left : sum);
endmodule
