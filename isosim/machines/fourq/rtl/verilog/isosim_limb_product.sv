// The product of two 64-bit limbs, six cycles after them. A new pair may come in every cycle.
//
// It is a grid of 4 × 4 products of 16 bits, each of which fits any multiplier block.
module isosim_limb_product (
    input  logic         clk_i,
    input  logic [ 63:0] a_i,
    input  logic [ 63:0] b_i,
    output logic [127:0] product_o
);
  // Row r is b times bits 16r to 16r + 15 of a.
  wire [79:0] rows[0:3];
  logic [95:0] low_rows_q, high_rows_q;
  logic [127:0] product_q;

  genvar row, column;
  generate
    for (row = 0; row < 4; row = row + 1) begin : g_row
      wire [31:0] tiles[0:3];
      logic [79:0] row_q;

      // Cycles 1 and 2 are spent in the block's own registers.
      for (column = 0; column < 4; column = column + 1) begin : g_column
        isosim_tile #(
            .A_BITS(16),
            .B_BITS(16),
            .HOLD_OPERANDS(1),
            .HOLD_PRODUCT(1)
        ) u_tile (
            .clk_i(clk_i),
            .a_i(a_i[16*row+:16]),
            .b_i(b_i[16*column+:16]),
            .product_o(tiles[column])
        );
      end

      // Cycle 3. Tiles that are two columns apart do not overlap, so one addition sums all four.
      always_ff @(posedge clk_i) begin
        row_q[15:0]  <= tiles[0][15:0];
        row_q[79:16] <= 64'({tiles[2], tiles[0][31:16]}) + {tiles[3], tiles[1]};
      end

      assign rows[row] = row_q;
    end
  endgenerate

  always_ff @(posedge clk_i) begin
    // Cycle 4
    low_rows_q <= {80'(rows[0][79:16]) + rows[1], rows[0][15:0]};
    high_rows_q <= {80'(rows[2][79:16]) + rows[3], rows[2][15:0]};
    // Cycle 5
    product_q <= {96'(low_rows_q[95:32]) + high_rows_q, low_rows_q[31:0]};
    // Cycle 6 is for the wires to the accumulator.
    product_o <= product_q;
  end
endmodule
