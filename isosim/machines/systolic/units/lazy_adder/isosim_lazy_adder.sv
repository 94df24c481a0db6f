// An adder that never reduces, on each register of a word. An operation can enter in every cycle,
// and leaves STAGES cycles later. In all other cycles the result is 0, so a write port ORs it in.
//
// A test is the sum 0 + b, which is cleared on its way out if the real part of a fails the test.
module isosim_lazy_adder #(
    // Of one register.
    parameter int WIDTH = 66,
    parameter int PARTS = 1,
    parameter int STAGES = 2,
    // See isosim_staged_sum.
    parameter int BLOCK_BITS = 33,
    parameter int FIRST_CHAINED = 1,
    parameter int GUARD_BITS = 2,
    parameter logic [WIDTH-1:0] MODULUS = 1
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    // The order comes a cycle before its operands. The other flags only matter beside the first.
    input  logic                   will_start_i,
    input  logic                   will_test_zero_i,
    input  logic                   will_test_odd_i,
    // Bit n is high for a - b + 2^(n + 1) p.
    input  logic [ GUARD_BITS-1:0] will_subtract_i,
    input  logic [PARTS*WIDTH-1:0] a_i,
    input  logic [PARTS*WIDTH-1:0] b_i,
    output logic [PARTS*WIDTH-1:0] result_o
);
  // A tested value is below 2p.
  localparam int TestedBits = WIDTH - GUARD_BITS;
  // With stages to spare, the comparison takes two: first each group of bits, then all the groups.
  localparam int GroupBits = 12;
  localparam int Groups = (TestedBits + GroupBits - 1) / GroupBits;
  localparam bit ComparesTwice = STAGES > 2;

  logic [Groups*GroupBits-1:0] differences;
  logic [Groups-1:0] differs_d, differs;
  logic tests_zero_q, tests_odd_q, tests_zero, tests_odd, is_odd, fails, will_clear;
  // verilator lint_off UNUSEDSIGNAL
  logic [STAGES:0] ages;
  // verilator lint_on UNUSEDSIGNAL
  logic [PARTS*WIDTH-1:0] sums;
  // gated: logic must_clear_q;

  // Zero is held as 0 or as p, and the lowest bit tells which of the two to compare with.
  assign differences = (Groups * GroupBits)'(
      TestedBits'(a_i[0] ? a_i[WIDTH-1:0] ^ MODULUS : a_i[WIDTH-1:0]));
  always_comb
    for (int group = 0; group < Groups; group = group + 1)
      differs_d[group] = |differences[group*GroupBits+:GroupBits];

  always_ff @(posedge clk_i) {tests_zero_q, tests_odd_q} <= {will_test_zero_i, will_test_odd_i};

  isosim_optional_register #(
      .WIDTH  (Groups + 3),
      .PRESENT(ComparesTwice)
  ) u_groups (
      .clk_i  (clk_i),
      .value_i({differs_d, tests_zero_q, tests_odd_q, a_i[0]}),
      .value_o({differs, tests_zero, tests_odd, is_odd})
  );

  isosim_wait #(
      .WIDTH (1),
      .CYCLES(STAGES == 1 ? 1 : ComparesTwice ? STAGES - 3 : 0)
  ) u_verdict (
      .clk_i  (clk_i),
      .valid_i(1'b1),
      .value_i(tests_zero && |differs || tests_odd && !(is_odd && |differs)),
      .value_o(fails)
  );

  isosim_ages #(.CYCLES(STAGES)) u_ages (.clk_i, .rst_i, .start_i(will_start_i), .ages_o(ages));
  // gated: always_ff @(posedge clk_i) must_clear_q <= ages[STAGES] || rst_i;

  // With one stage the verdict comes too late for the sum's register, so it acts behind that.
  assign will_clear = !ages[STAGES-1] || STAGES > 1 && fails;
  assign result_o   = STAGES == 1 && fails ? '0 : sums;

  genvar part;
  generate
    for (part = 0; part < PARTS; part = part + 1) begin : g_part
      logic clears;

      isosim_local_flag u_clears (.clk_i, .flag_i(will_clear), .flag_o(clears));

      isosim_lazy_sum #(
          .WIDTH(WIDTH),
          .STAGES(STAGES),
          .BLOCK_BITS(BLOCK_BITS),
          .FIRST_CHAINED(FIRST_CHAINED),
          .GUARD_BITS(GUARD_BITS),
          .MODULUS(MODULUS)
      ) u_sum (
          .clk_i(clk_i),
          // gated: .busy_i(|ages[STAGES:1] || must_clear_q),
          .will_test_i(will_test_zero_i || will_test_odd_i),
          .will_subtract_i(will_subtract_i),
          .a_i(a_i[part*WIDTH+:WIDTH]),
          .b_i(b_i[part*WIDTH+:WIDTH]),
          .clear_i(clears),
          .result_o(sums[part*WIDTH+:WIDTH])
      );
    end
  endgenerate
endmodule
