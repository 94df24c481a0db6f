// The replicated arrays behind a circular FIFO: products start, and are collected, lane by lane.
// A product can be collected from 3 * WORDS + 4 cycles after its start.
module isosim_multipliers #(
    parameter int WIDTH = 63,
    parameter int ARRAYS = 1,
    parameter int RADIX = 16,
    parameter int WORDS = 4,
    // 1 if the first cycle in which a routine's operands can arrive is an odd one.
    parameter bit STARTS_ODD = 0,
    // isosim_array describes these.
    parameter logic [RADIX-1:0] LOW_WORD = '1,
    parameter logic [RADIX-1:0] INVERSE = 1,
    parameter logic [RADIX*WORDS-1:0] REDUCER = 0,
    parameter bit DROP_ZERO_WORDS = 0,
    // isosim_element describes these.
    parameter int TILE_DIGIT = 17,
    parameter int TILE_OPERAND = 24,
    parameter bit HOLD_PRODUCTS = 0,
    parameter bit CARRY_CHAINS = 0
) (
    input  logic             clk_i,
    input  logic             rst_i,
    // Low between routines.
    input  logic             running_i,
    input  logic             start_i,
    // gated: // High in the cycle before each collection.
    // gated: input  logic             will_collect_i,
    input  logic             collect_i,
    input  logic             reset_fifo_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    output logic [WIDTH-1:0] product_o
);
  localparam int Lanes = 2 * ARRAYS;
  localparam int LaneBits = $clog2(Lanes);
  localparam int Bits = RADIX * WORDS;

  wire [Bits-1:0] products[0:Lanes-1];
  logic [Lanes-1:0] issue_q;
  logic [LaneBits-1:0] collect_d, collect_q;
  logic odd_cycle_q;

  assign collect_d = rst_i || reset_fifo_i ? '0
      : !collect_i ? collect_q
      : collect_q == LaneBits'(Lanes - 1) ? '0 : collect_q + 1'b1;

  always_ff @(posedge clk_i) begin
    odd_cycle_q <= running_i ? !odd_cycle_q : STARTS_ODD;
    if (rst_i || reset_fifo_i) issue_q <= Lanes'(1);
    else if (start_i) issue_q <= {issue_q[Lanes-2:0], issue_q[Lanes-1]};
    collect_q <= collect_d;
    // clocked while will_collect_i
    product_o <= products[collect_d][WIDTH-1:0];
  end

  genvar array;
  generate
    for (array = 0; array < ARRAYS; array = array + 1) begin : g_array
      isosim_array #(
          .RADIX(RADIX),
          .WORDS(WORDS),
          .LOW_WORD(LOW_WORD),
          .INVERSE(INVERSE),
          .REDUCER(REDUCER),
          .DROP_ZERO_WORDS(DROP_ZERO_WORDS),
          .TILE_DIGIT(TILE_DIGIT),
          .TILE_OPERAND(TILE_OPERAND),
          .HOLD_PRODUCTS(HOLD_PRODUCTS),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_array (
          .clk_i(clk_i),
          .rst_i(rst_i),
          .odd_cycle_i(odd_cycle_q),
          .start_i(start_i ? issue_q[2*array+:2] : 2'b00),
          .a_i(Bits'(a_i)),
          .b_i(Bits'(b_i)),
          .even_product_o(products[2*array]),
          .odd_product_o(products[2*array+1])
      );
    end
  endgenerate
endmodule
