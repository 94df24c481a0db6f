// The product of two words, as a grid of products that each fit one multiplier block.
module isosim_tiled_product #(
    parameter int WIDTH = 16,
    parameter int TILE_A = 17,
    parameter int TILE_B = 24,
    // 1 puts a register after each block.
    parameter bit HOLD_PRODUCTS = 0,
    // 1 leaves out the blocks that only add to the upper half.
    parameter bit LOW_HALF = 0,
    parameter bit CARRY_CHAINS = 0
) (
    input  logic               clk_i,
    input  logic [  WIDTH-1:0] a_i,
    input  logic [  WIDTH-1:0] b_i,
    output logic [2*WIDTH-1:0] product_o
);
  localparam int Rows = (WIDTH + TILE_A - 1) / TILE_A;
  localparam int Columns = (WIDTH + TILE_B - 1) / TILE_B;
  localparam int Bits = 2 * WIDTH;

  logic [Rows*Columns*Bits-1:0] terms;

  genvar tile;
  generate
    for (tile = 0; tile < Rows * Columns; tile = tile + 1) begin : g_tile
      localparam int LowA = tile / Columns * TILE_A;
      localparam int LowB = tile % Columns * TILE_B;
      localparam int BitsA = WIDTH - LowA < TILE_A ? WIDTH - LowA : TILE_A;
      localparam int BitsB = WIDTH - LowB < TILE_B ? WIDTH - LowB : TILE_B;
      logic [BitsA+BitsB-1:0] product;

      isosim_tile #(
          .A_BITS(BitsA),
          .B_BITS(BitsB),
          .HOLD_PRODUCT(HOLD_PRODUCTS)
      ) u_tile (
          .clk_i(clk_i),
          .a_i(a_i[LowA+:BitsA]),
          .b_i(b_i[LowB+:BitsB]),
          .product_o(product)
      );

      assign terms[tile*Bits+:Bits] =
          LOW_HALF && LowA + LowB >= WIDTH ? '0 : Bits'(product) << (LowA + LowB);
    end
  endgenerate

  isosim_sum #(
      .WIDTH(Bits),
      .TERMS(Rows * Columns),
      .CARRY_CHAINS(CARRY_CHAINS)
  ) u_sum (
      .terms_i(terms),
      .sum_o  (product_o)
  );
endmodule
