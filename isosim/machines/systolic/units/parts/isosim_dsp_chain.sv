// A product on a cascade of multiplier blocks, each of which takes STEP bits of the long factor.
// It takes one cycle, and one more for each optional register.
//
// The hierarchy is kept so that synthesis cannot see a constant factor, and gives every product
// its DSP blocks. It also keeps each cascade's operand registers its own.
(* keep_hierarchy = "yes" *)
module isosim_dsp_chain #(
    parameter int LONG_BITS = 51,
    parameter int SHORT_BITS = 24,
    parameter int STEP = 17,
    parameter bit HOLD_OPERANDS = 0,
    parameter bit HOLD_PRODUCTS = 0
) (
    input  logic                            clk_i,
    input  logic [           LONG_BITS-1:0] long_i,
    input  logic [          SHORT_BITS-1:0] short_i,
    output logic [LONG_BITS+SHORT_BITS-1:0] product_o
);
  localparam int Blocks = (LONG_BITS + STEP - 1) / STEP;
  // A lone block has nothing to add, so the one register that every product has is its own.
  localparam bit Lone = Blocks == 1;

  // A block passes its sum to the next one shifted down by STEP.
  wire [SHORT_BITS-1:0] passed[0:Blocks]  /*verilator split_var*/;
  logic [LONG_BITS-1:0] low;

  assign passed[0] = '0;

  genvar block;
  generate
    for (block = 0; block < Blocks; block = block + 1) begin : g_block
      localparam int Low = block * STEP;
      localparam int Bits = LONG_BITS - Low < STEP ? LONG_BITS - Low : STEP;
      logic [Bits+SHORT_BITS-1:0] product;

      isosim_tile #(
          .A_BITS(Bits),
          .B_BITS(SHORT_BITS),
          .HOLD_OPERANDS(HOLD_OPERANDS),
          .HOLD_PRODUCT(HOLD_PRODUCTS || Lone)
      ) u_tile (
          .clk_i(clk_i),
          .a_i(long_i[Low+:Bits]),
          .b_i(short_i),
          .product_o(product)
      );

      assign {passed[block+1], low[Low+:Bits]} = product + (Bits + SHORT_BITS)'(passed[block]);
    end
  endgenerate

  isosim_optional_register #(
      .WIDTH  (LONG_BITS + SHORT_BITS),
      .PRESENT(HOLD_PRODUCTS || !Lone)
  ) u_product (
      .clk_i  (clk_i),
      .value_i({passed[Blocks], low}),
      .value_o(product_o)
  );
endmodule
