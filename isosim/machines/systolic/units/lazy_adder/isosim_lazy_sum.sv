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
  function automatic logic [WIDTH-1:0] common_bits(input logic [WIDTH-1:0] modulus);
    integer power;

    common_bits = '1;
    for (power = 1; power <= GUARD_BITS; power = power + 1)
      common_bits = common_bits & modulus << power;
  endfunction

  // In a sparse prime, nearly every bit of kp is the same for all k, and so needs no flag.
  localparam logic [WIDTH-1:0] CommonBits = common_bits(MODULUS);

  logic [WIDTH-1:0] offset_d, offset_q;
  logic tests_q, subtracts, adds;

  always_comb begin
    offset_d = '0;
    for (int bits = 0; bits < GUARD_BITS; bits = bits + 1)
      if (will_subtract_i[bits]) offset_d = offset_d | MODULUS << bits + 1;
  end

  // Synthesis keeps one flip-flop for all the bits that depend on k in the same way.
  always_ff @(posedge clk_i) offset_q <= offset_d;
  always_ff @(posedge clk_i) tests_q <= will_test_i;

  isosim_local_flag u_subtracts (.clk_i, .flag_i(|will_subtract_i), .flag_o(subtracts));
  isosim_local_flag u_adds (.clk_i, .flag_i(~|will_subtract_i), .flag_o(adds));

  isosim_staged_sum #(
      .WIDTH(WIDTH),
      .STAGES(STAGES),
      .BLOCK_BITS(BLOCK_BITS),
      .FIRST_CHAINED(FIRST_CHAINED)
  ) u_sum (
      .clk_i(clk_i),
      .x_i(tests_q ? '0 : a_i),
      .y_i(subtracts ? CommonBits | offset_q : b_i),
      .z_i(adds ? '0 : b_i),
      .clear_i(clear_i),
      .sum_o(result_o)
  );
endmodule
