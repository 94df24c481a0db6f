// The factors with which one pipeline multiplies two words, a0 + a1 i and b0 + b1 i.
//
//   Operation  First pass  Second pass                     Third pass
//   multiply   a1 b1       a0 b0                           (a0 + a1)(b0 + b1)
//   square     2 a1 b0     (a0 + a1)(b0 - b1 + OFFSET)
//   scale      a1 b0       a0 b0
//   reals      a0 b0
//
// The first pass starts LEAD cycles after the operation, and the others follow INTERVAL apart.
module isosim_karatsuba_factors #(
    // Of one register. A factor has a bit more.
    parameter int WIDTH = 66,
    parameter int INTERVAL = 2,
    // It exceeds HOLDS_OPTIONS. For a square's sums, it is at least STAGES + 1 - INTERVAL.
    parameter int LEAD = 2,
    // With 1, each option of a factor passes a register that is cleared unless it is chosen. The
    // selection is then an OR, which takes half as many four-input LUTs.
    parameter bit HOLDS_OPTIONS = 1,
    // See isosim_staged_sum.
    parameter int STAGES = 2,
    parameter int BLOCK_BITS = 34,
    parameter int FIRST_CHAINED = 0,
    // A multiple of p that no register reaches.
    parameter logic [WIDTH:0] OFFSET = 0
) (
    input  logic               clk_i,
    input  logic               rst_i,
    // High a cycle before each start, and else only while the unit is empty.
    input  logic               will_start_i,
    input  logic               multiply_i,
    input  logic               square_i,
    input  logic               scale_i,
    input  logic               multiply_reals_i,
    input  logic [2*WIDTH-1:0] a_i,
    input  logic [2*WIDTH-1:0] b_i,
    // A pass starts, on these factors.
    output logic               start_o,
    output logic [    WIDTH:0] left_o,
    output logic [    WIDTH:0] right_o,
    // What isosim_karatsuba_sums is to do with its product, a cycle before the pass starts.
    output logic [        4:0] orders_o
);
  // The cycles before each pass, and those before its options are chosen.
  localparam int First = LEAD - 1, Second = First + INTERVAL, Third = Second + INTERVAL;
  localparam int Early = 32'(HOLDS_OPTIONS);
  // Whether an operation still has the unit in the last cycle of its sums.
  localparam bit TermsStay = First <= INTERVAL;

  // verilator lint_off UNUSEDSIGNAL
  logic [Third:0] multiply, square, scale, reals;
  // verilator lint_on UNUSEDSIGNAL
  logic will_begin;

  isosim_ages #(.CYCLES(Third)) u_multiply (
      .clk_i, .rst_i, .start_i(multiply_i), .ages_o(multiply)
  );
  isosim_ages #(.CYCLES(Third)) u_square (
      .clk_i, .rst_i, .start_i(square_i), .ages_o(square)
  );
  isosim_ages #(.CYCLES(Third)) u_scale (
      .clk_i, .rst_i, .start_i(scale_i), .ages_o(scale)
  );
  isosim_ages #(.CYCLES(Third)) u_reals (
      .clk_i, .rst_i, .start_i(multiply_reals_i), .ages_o(reals)
  );

  assign will_begin = multiply[First] || square[First] || scale[First] || reals[First];
  assign orders_o = {
    will_begin,
    multiply[First] || multiply[Second],  // It is subtracted from the later ones.
    multiply[Second] || square[Second] || scale[Second] || reals[First],  // It ends the real part.
    multiply[Third] || square[First] || scale[First],  // It ends the imaginary part.
    reals[First]  // There is no imaginary part.
  };

  always_ff @(posedge clk_i) start_o <= !rst_i && |orders_o;

  // The sums. Their terms stay for as long as the operation has the unit, and then so do they.

  logic [WIDTH-1:0] a0_q, a1_q, b0_q, b1_q;
  logic [WIDTH:0] added_q, subtracted_q, left_sum, right_sum;
  logic [1:0] takes, skips_sum;
  // gated: // They are made just before their pass, and cleared just before any other.
  // gated: logic sums;
  // gated: assign sums = |multiply[Third-:STAGES] || |square[Second-:STAGES] || |orders_o;

  // A flag for each operand, so that none has to reach all their bits.
  genvar side;
  generate
    for (side = 0; side < 2; side = side + 1) begin : g_side
      isosim_local_flag u_takes (.clk_i, .flag_i(will_start_i), .flag_o(takes[side]));
      isosim_local_flag u_skips_sum (
          .clk_i,
          .flag_i(!(multiply[Third-1] || square[Second-1])),
          .flag_o(skips_sum[side])
      );
    end
  endgenerate

  always_ff @(posedge clk_i) begin
    if (takes[0]) {a1_q, a0_q} <= a_i;
    if (takes[1]) {b1_q, b0_q} <= b_i;
    if (square_i) added_q <= OFFSET;
    else if (multiply_i) added_q <= {1'b0, b_i[WIDTH+:WIDTH]};
    if (multiply_i) subtracted_q <= '0;
    else if (square_i) subtracted_q <= {1'b0, b_i[WIDTH+:WIDTH]};
  end

  // clocked while sums
  isosim_staged_sum #(
      .WIDTH(WIDTH + 1),
      .STAGES(STAGES),
      .BLOCK_BITS(BLOCK_BITS),
      .TERMS_STAY(TermsStay),
      .SUBTRACTS(1'b0)
  ) u_left_sum (
      .clk_i(clk_i),
      .x_i({1'b0, a0_q}),
      .y_i({1'b0, a1_q}),
      .z_i((WIDTH + 1)'(0)),
      .clear_i(skips_sum[0]),
      .sum_o(left_sum)
  );

  // clocked while sums
  isosim_staged_sum #(
      .WIDTH(WIDTH + 1),
      .STAGES(STAGES),
      .BLOCK_BITS(BLOCK_BITS),
      .TERMS_STAY(TermsStay),
      .FIRST_CHAINED(FIRST_CHAINED)
  ) u_right_sum (
      .clk_i(clk_i),
      .x_i({1'b0, b0_q}),
      .y_i(added_q),
      .z_i(subtracted_q),
      .clear_i(skips_sum[1]),
      .sum_o(right_sum)
  );

  // The other options

  logic [WIDTH-1:0] a0, a1, b0, b1, option_a0, option_a1, option_twice_a1, option_b0, option_b1;
  logic started_q, skips_a0_q, skips_a1_q, skips_twice_a1_q, skips_b0_q, skips_b1_q;

  always_ff @(posedge clk_i) begin
    started_q <= multiply_i || square_i || scale_i || multiply_reals_i;
    skips_a0_q <= !(multiply[Second-Early] || scale[Second-Early] || reals[First-Early]);
    skips_a1_q <= !(multiply[First-Early] || scale[First-Early]);
    skips_twice_a1_q <= !square[First-Early];
    skips_b0_q <= !(multiply[Second-Early] || scale[Second-Early] || reals[First-Early]
        || square[First-Early] || scale[First-Early]);
    skips_b1_q <= !multiply[First-Early];
  end

  isosim_wait #(
      .WIDTH(4 * WIDTH),
      .CYCLES(First - Early),
      .INTERVAL(INTERVAL)
  ) u_operands (
      .clk_i  (clk_i),
      .valid_i(started_q),
      .value_i({a0_q, a1_q, b0_q, b1_q}),
      .value_o({a0, a1, b0, b1})
  );

  // clocked while |orders_o
  isosim_optional_register #(
      .WIDTH  (5 * WIDTH),
      .PRESENT(HOLDS_OPTIONS)
  ) u_options (
      .clk_i(clk_i),
      .value_i({
        skips_a0_q ? WIDTH'(0) : a0,
        skips_a1_q ? WIDTH'(0) : a1,
        skips_twice_a1_q ? WIDTH'(0) : a1,
        skips_b0_q ? WIDTH'(0) : b0,
        skips_b1_q ? WIDTH'(0) : b1
      }),
      .value_o({option_a0, option_a1, option_twice_a1, option_b0, option_b1})
  );

  assign left_o = {1'b0, option_a0 | option_a1} | {option_twice_a1, 1'b0} | left_sum;
  assign right_o = {1'b0, option_b0 | option_b1} | right_sum;
endmodule
