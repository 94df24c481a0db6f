// Hands products to COPIES multipliers in turn, and collects them in the same order.
module isosim_turns #(
    parameter int WIDTH  = 63,
    parameter int COPIES = 2
) (
    input  logic                    clk_i,
    // The next turns are those of copy 0.
    input  logic                    restart_i,
    input  logic                    start_i,
    input  logic                    collect_i,
    output logic [      COPIES-1:0] starts_o,
    input  logic [COPIES*WIDTH-1:0] products_i,
    output logic [       WIDTH-1:0] product_o
);
  localparam int TurnBits = COPIES > 1 ? $clog2(COPIES) : 1;

  logic [TurnBits-1:0] start_q, collect_q;

  function automatic logic [TurnBits-1:0] next(input logic [TurnBits-1:0] turn);
    next = turn == TurnBits'(COPIES - 1) ? '0 : turn + 1'b1;
  endfunction

  always_ff @(posedge clk_i) begin
    if (start_i) start_q <= next(start_q);
    if (collect_i) collect_q <= next(collect_q);
    if (restart_i) {start_q, collect_q} <= '0;
  end

  assign starts_o = start_i ? COPIES'(1) << start_q : '0;

  isosim_selector #(
      .WIDTH(WIDTH),
      .OPTIONS(COPIES),
      .CHOICE_BITS(TurnBits)
  ) u_selector (
      .options_i(products_i),
      .choice_i (collect_q),
      .value_o  (product_o)
  );
endmodule
