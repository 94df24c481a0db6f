// What isosim_lazy_adder has for each register of a word: a + b, a - b + kp, or b alone for a test.
module isosim_lazy_sum #(
    parameter int WIDTH = 66,
    parameter int STAGES = 2,
    // See isosim_staged_sum.
    parameter int BLOCK_BITS = 33,
    parameter int FIRST_CHAINED = 1,
    parameter int GUARD_BITS = 2,
    parameter logic [WIDTH-1:0] MODULUS = 1
) (
    input  logic                  clk_i,
    // gated: // High in each cycle of a sum, and in the one that clears it.
    // gated: input  logic                  busy_i,
    // These come a cycle before the operands, so that each register has its own flags near it.
    input  logic                  will_test_i,
    // Bit n is high for k = 2^(n + 1).
    input  logic [GUARD_BITS-1:0] will_subtract_i,
    input  logic [     WIDTH-1:0] a_i,
    input  logic [     WIDTH-1:0] b_i,
    // High in a sum's last cycle, it makes that sum 0.
    input  logic                  clear_i,
    output logic [     WIDTH-1:0] result_o
);
  // The bits of kp that depend on k. In a sparse prime they are few.
  function automatic logic [WIDTH-1:0] varying_bits(input logic [WIDTH-1:0] modulus);
    integer power;

    varying_bits = '0;
    for (power = 2; power <= GUARD_BITS; power = power + 1)
      varying_bits = varying_bits | (modulus << power) ^ (modulus << 1);
  endfunction

  localparam logic [WIDTH-1:0] Varying = varying_bits(MODULUS), Smallest = MODULUS << 1;

  logic [WIDTH-1:0] offset_d, offset_q, offset;
  logic tests_q, subtracts;

  always_comb begin
    offset_d = '0;
    for (int power = 1; power <= GUARD_BITS; power = power + 1)
      if (will_subtract_i[power-1]) offset_d = offset_d | MODULUS << power;
  end

  // Synthesis keeps one flip-flop for all the bits that depend on k in the same way.
  always_ff @(posedge clk_i) {offset_q, tests_q} <= {offset_d, will_test_i};

  // Bit by bit, or Yosys would not see the constants soon enough to let flip-flops set them.
  always_comb
    for (int at = 0; at < WIDTH; at = at + 1)
      offset[at] = Varying[at] ? offset_q[at] : Smallest[at];

  isosim_local_flag u_subtracts (.clk_i, .flag_i(|will_subtract_i), .flag_o(subtracts));

  // clocked while busy_i
  isosim_staged_sum #(
      .WIDTH(WIDTH),
      .STAGES(STAGES),
      .BLOCK_BITS(BLOCK_BITS),
      .FIRST_CHAINED(FIRST_CHAINED)
  ) u_sum (
      .clk_i(clk_i),
      .x_i(tests_q ? '0 : a_i),
      .y_i(subtracts ? offset : b_i),
      .z_i(subtracts ? b_i : '0),
      .clear_i(clear_i),
      .sum_o(result_o)
  );
endmodule
