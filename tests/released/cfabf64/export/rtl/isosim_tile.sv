// One product that fits a multiplier block, with or without the block's own registers.
// The script for an ECP5 replaces this module, as Yosys does not infer those registers there.
module isosim_tile #(
    parameter int A_BITS = 17,
    parameter int B_BITS = 24,
    parameter bit HOLD_OPERANDS = 0,
    parameter bit HOLD_PRODUCT = 0
) (
    input  logic                     clk_i,
    input  logic [       A_BITS-1:0] a_i,
    input  logic [       B_BITS-1:0] b_i,
    output logic [A_BITS+B_BITS-1:0] product_o
);
  logic [A_BITS-1:0] a;
  logic [B_BITS-1:0] b;
  logic [A_BITS+B_BITS-1:0] product;

  isosim_optional_register #(
      .WIDTH  (A_BITS + B_BITS),
      .PRESENT(HOLD_OPERANDS)
  ) u_operands (
      .clk_i  (clk_i),
      .value_i({a_i, b_i}),
      .value_o({a, b})
  );

  assign product = a * b;

  isosim_optional_register #(
      .WIDTH  (A_BITS + B_BITS),
      .PRESENT(HOLD_PRODUCT)
  ) u_product (
      .clk_i  (clk_i),
      .value_i(product),
      .value_o(product_o)
  );
endmodule
