// Addition and subtraction modulo 2p on two adders in a row: the first makes a ± b, and the second
// reduces it. An operation can enter in every cycle, and leaves 2 * STAGES cycles later.
module isosim_adder_pair #(
    parameter int WIDTH = 63,
    parameter int STAGES = 2,
    // STAGES * CHUNK_BITS exceeds WIDTH, so that a sum or a sign fits.
    parameter int CHUNK_BITS = 32,
    parameter int BLOCK_BITS = 32,
    parameter logic [WIDTH-1:0] TWICE_MODULUS = 0
) (
    input  logic             clk_i,
    // gated: input  logic [2*STAGES-1:0] ages_i,
    input  logic             subtract_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    output logic [WIDTH-1:0] result_o
);
  localparam int Bits = STAGES * CHUNK_BITS;

  logic [Bits-1:0] unused_a, sum, plain, moved;
  logic subtracted, is_difference, was_in_range;

  isosim_adder_stages #(
      .STAGES(STAGES),
      .CHUNK_BITS(CHUNK_BITS),
      .BLOCK_BITS(BLOCK_BITS)
  ) u_sum (
      .clk_i(clk_i),
      // gated: .ages_i(ages_i[0+:STAGES]),
      .left_i(Bits'(a_i)),
      .right_i(Bits'(b_i) ^ {Bits{subtract_i}}),
      .carry_i(subtract_i),
      .tag_i(subtract_i),
      .left_o(unused_a),
      .sum_o(sum),
      .tag_o(subtracted)
  );

  isosim_adder_stages #(
      .STAGES(STAGES),
      .CHUNK_BITS(CHUNK_BITS),
      .BLOCK_BITS(BLOCK_BITS)
  ) u_reduction (
      .clk_i(clk_i),
      // gated: .ages_i(ages_i[STAGES+:STAGES]),
      .left_i(sum),
      .right_i(Bits'(TWICE_MODULUS) ^ {Bits{!subtracted}}),
      .carry_i(!subtracted),
      .tag_i(subtracted),
      .left_o(plain),
      .sum_o(moved),
      .tag_o(is_difference)
  );

  assign was_in_range = is_difference ? !plain[Bits-1] : moved[Bits-1];
  assign result_o = WIDTH'(was_in_range ? plain : moved);
endmodule
