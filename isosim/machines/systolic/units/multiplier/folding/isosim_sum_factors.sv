// The factors with which one pipeline makes c d, c d + a b, or c d + a (OFFSET - b).
// The first pass starts LEAD cycles after the operation, and the second INTERVAL cycles later.
module isosim_sum_factors #(
    // Of one register. A factor has a bit more.
    parameter int WIDTH = 66,
    parameter int INTERVAL = 2,
    // It is at least STAGES - INTERVAL, so that the negation is in time.
    parameter int LEAD = 0,
    // See isosim_staged_sum.
    parameter int STAGES = 2,
    parameter int BLOCK_BITS = 34,
    // A multiple of p that no register reaches.
    parameter logic [WIDTH:0] OFFSET = 0
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             multiply_i,
    input  logic             sum_of_products_i,
    input  logic             difference_of_products_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    input  logic [WIDTH-1:0] c_i,
    input  logic [WIDTH-1:0] d_i,
    // A pass starts on these factors, and perhaps another's product is to be added to its own.
    output logic             start_o,
    output logic             continues_o,
    output logic [  WIDTH:0] left_o,
    output logic [  WIDTH:0] right_o
);
  localparam int Second = LEAD + INTERVAL;

  // verilator lint_off UNUSEDSIGNAL
  logic [Second:0] any, both;
  // verilator lint_on UNUSEDSIGNAL
  logic [WIDTH-1:0] a, c, d;
  logic [WIDTH:0] b_or_negation, b;

  isosim_ages #(.CYCLES(Second)) u_any (
      .clk_i, .rst_i, .start_i(multiply_i || both[0]), .ages_o(any)
  );
  isosim_ages #(.CYCLES(Second)) u_both (
      .clk_i, .rst_i, .start_i(sum_of_products_i || difference_of_products_i), .ages_o(both)
  );

  isosim_wait #(
      .WIDTH(2 * WIDTH),
      .CYCLES(LEAD),
      .INTERVAL(INTERVAL)
  ) u_first (.clk_i, .valid_i(any[0]), .value_i({c_i, d_i}), .value_o({c, d}));

  isosim_wait #(
      .WIDTH(WIDTH),
      .CYCLES(Second),
      .INTERVAL(2 * INTERVAL)
  ) u_left (.clk_i, .valid_i(both[0]), .value_i(a_i), .value_o(a));

  // clocked while |both[STAGES-1:0]
  isosim_staged_sum #(
      .WIDTH(WIDTH + 1),
      .STAGES(STAGES),
      .BLOCK_BITS(BLOCK_BITS),
      .ADDS(1'b0)
  ) u_negation (
      .clk_i(clk_i),
      .x_i(difference_of_products_i ? OFFSET : {1'b0, b_i}),
      .y_i((WIDTH + 1)'(0)),
      .z_i(sum_of_products_i ? (WIDTH + 1)'(0) : {1'b0, b_i}),
      .clear_i(1'b0),
      .sum_o(b_or_negation)
  );

  isosim_wait #(
      .WIDTH(WIDTH + 1),
      .CYCLES(Second - STAGES),
      .INTERVAL(2 * INTERVAL)
  ) u_right (.clk_i, .valid_i(both[STAGES]), .value_i(b_or_negation), .value_o(b));

  assign continues_o = both[LEAD];
  assign start_o = any[LEAD] || both[Second];
  assign left_o = {1'b0, both[Second] ? a : c};
  assign right_o = both[Second] ? b : {1'b0, d};
endmodule
