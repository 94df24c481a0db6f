// The factors with which two pipelines multiply two words, a0 + a1 i and b0 + b1 i. One pipeline
// makes the real part and the other the imaginary part, each as a sum of products.
//
//              Early pass          Late pass
//   Operation  Real    Imaginary   Real                          Imaginary
//   multiply   a0 b0   a1 b0       a1 (OFFSET - b1)              a0 b1
//   square                         (a0 + a1)(b0 - b1 + OFFSET)   2 a0 b1
//   scale      a0 b0   a1 b0
//   reals      a0 b0   0 b0
//
// The early pass starts LEAD cycles after the operation, and the late one INTERVAL cycles later.
module isosim_paired_factors #(
    // Of one register. A factor has a bit more.
    parameter int WIDTH = 66,
    parameter int INTERVAL = 1,
    // It is at least STAGES - INTERVAL, so that the sums are in time.
    parameter int LEAD = 0,
    // See isosim_staged_sum.
    parameter int STAGES = 1,
    parameter int BLOCK_BITS = 34,
    parameter int FIRST_CHAINED = 1,
    // A multiple of p that no register reaches.
    parameter logic [WIDTH:0] OFFSET = 0
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic               multiply_i,
    input  logic               square_i,
    input  logic               scale_i,
    input  logic               multiply_reals_i,
    input  logic [2*WIDTH-1:0] a_i,
    input  logic [2*WIDTH-1:0] b_i,
    // A pass starts on both pipelines, and perhaps another's products are to be added to its own.
    // The factors of the real part are in the low bits.
    output logic               start_o,
    output logic               continues_o,
    output logic [2*WIDTH+1:0] left_o,
    output logic [2*WIDTH+1:0] right_o
);
  localparam int Late = LEAD + INTERVAL;

  // verilator lint_off UNUSEDSIGNAL
  logic [Late:0] early, late, multiply;
  // verilator lint_on UNUSEDSIGNAL
  logic [WIDTH:0] a0, a1, b0, b1, sum, difference;
  logic [WIDTH:0] early_a0, early_a1, early_b0, late_sum, late_difference, late_a0, late_b1;
  logic is_real;

  assign {a1, a0} = {1'b0, a_i[WIDTH+:WIDTH], 1'b0, a_i[0+:WIDTH]};
  assign {b1, b0} = {1'b0, b_i[WIDTH+:WIDTH], 1'b0, b_i[0+:WIDTH]};

  isosim_ages #(.CYCLES(Late)) u_early (
      .clk_i, .rst_i, .start_i(multiply_i || scale_i || multiply_reals_i), .ages_o(early)
  );
  isosim_ages #(.CYCLES(Late)) u_late (
      .clk_i, .rst_i, .start_i(multiply_i || square_i), .ages_o(late)
  );
  isosim_ages #(.CYCLES(Late)) u_multiply (
      .clk_i, .rst_i, .start_i(multiply_i), .ages_o(multiply)
  );

  isosim_wait #(
      .WIDTH(3 * WIDTH + 4),
      .CYCLES(LEAD),
      .INTERVAL(INTERVAL)
  ) u_early_factors (
      .clk_i  (clk_i),
      .valid_i(early[0]),
      .value_i({a0, a1, b0, multiply_reals_i}),
      .value_o({early_a0, early_a1, early_b0, is_real})
  );

  isosim_wait #(
      .WIDTH(2 * WIDTH + 2),
      .CYCLES(Late),
      .INTERVAL(INTERVAL)
  ) u_late_factors (
      .clk_i  (clk_i),
      .valid_i(late[0]),
      .value_i({square_i ? a0 << 1 : a0, b1}),
      .value_o({late_a0, late_b1})
  );

  // clocked while |late[STAGES-1:0]
  isosim_staged_sum #(
      .WIDTH(WIDTH + 1),
      .STAGES(STAGES),
      .BLOCK_BITS(BLOCK_BITS),
      .SUBTRACTS(1'b0)
  ) u_sum (
      .clk_i(clk_i),
      .x_i(multiply_i ? (WIDTH + 1)'(0) : a0),
      .y_i(a1),
      .z_i((WIDTH + 1)'(0)),
      .clear_i(1'b0),
      .sum_o(sum)
  );

  // clocked while |late[STAGES-1:0]
  isosim_staged_sum #(
      .WIDTH(WIDTH + 1),
      .STAGES(STAGES),
      .BLOCK_BITS(BLOCK_BITS),
      .FIRST_CHAINED(FIRST_CHAINED)
  ) u_difference (
      .clk_i(clk_i),
      .x_i(multiply_i ? (WIDTH + 1)'(0) : b0),
      .y_i(OFFSET),
      .z_i(b1),
      .clear_i(1'b0),
      .sum_o(difference)
  );

  isosim_wait #(
      .WIDTH(2 * WIDTH + 2),
      .CYCLES(Late - STAGES),
      .INTERVAL(INTERVAL)
  ) u_late_sums (
      .clk_i  (clk_i),
      .valid_i(late[STAGES]),
      .value_i({sum, difference}),
      .value_o({late_sum, late_difference})
  );

  assign start_o = early[LEAD] || late[Late];
  assign continues_o = multiply[LEAD];
  assign left_o = late[Late] ? {late_a0, late_sum}
      : {is_real ? (WIDTH + 1)'(0) : early_a1, early_a0};
  assign right_o = late[Late] ? {late_b1, late_difference} : {2{early_b0}};
endmodule
