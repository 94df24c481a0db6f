// The product of two numbers of one width. Each of LEVELS levels makes it from three products of
// half the width, by Karatsuba's method. isosim_product_rows describes the other parameters.
module isosim_karatsuba_square #(
    parameter int BITS = 32,
    parameter int LEVELS = 0,
    // With 1, it gives the four rows that join the three products. Rows 1 and 3 count as negative.
    parameter bit GIVES_ROWS = 0,
    parameter int TILE_A = 18,
    parameter int TILE_B = 18,
    parameter int BLOCK = 18,
    parameter bit HOLD_OPERANDS = 0,
    parameter bit HOLD_PRODUCTS = 0,
    parameter int SEGMENT = 16,
    parameter int CARRY = 4,
    parameter bit CARRY_CHAINS = 1,
    // The cycles to add up and to resolve: for the tiles of the last level, and for three products.
    parameter int TILES_SUM_CYCLES = 1,
    parameter int TILES_RESOLVING_CYCLES = 1,
    parameter int JOINING_SUM_CYCLES = 1,
    parameter int JOINING_RESOLVING_CYCLES = 1
) (
    input  logic                                 clk_i,
    input  logic [                     BITS-1:0] a_i,
    input  logic [                     BITS-1:0] b_i,
    output logic [(GIVES_ROWS ? 8 : 2)*BITS-1:0] product_o
);
  localparam bit Tiled = LEVELS == 0;
  localparam int Half = (BITS + 1) / 2;
  localparam int Span = 1 + ((BITS < TILE_A ? BITS : TILE_A) + TILE_B - 1) / TILE_B;
  localparam int Rows = Tiled ? Span * ((BITS + TILE_A - 1) / TILE_A) : 4;
  localparam int RowBits = 2 * BITS;

  // verilator lint_off UNUSEDSIGNAL
  logic [Rows*RowBits-1:0] rows;
  // verilator lint_on UNUSEDSIGNAL

  genvar part, row;
  generate
    if (Tiled) begin : g_tiles
      isosim_tile_rows #(
          .A_BITS(BITS),
          .B_BITS(BITS),
          .TILE_A(TILE_A),
          .TILE_B(TILE_B),
          .BLOCK(BLOCK),
          .HOLD_OPERANDS(HOLD_OPERANDS),
          .HOLD_PRODUCTS(HOLD_PRODUCTS)
      ) u_tiles (
          .clk_i (clk_i),
          .a_i   (a_i),
          .b_i   (b_i),
          .rows_o(rows)
      );
    end else begin : g_level
      // Part 0 is the product of the lower halves, 1 of the upper ones, and 2 of their sums.
      for (part = 0; part < 3; part = part + 1) begin : g_part
        localparam int Bits = part == 0 ? Half : part == 1 ? BITS - Half : Half + 1;
        logic [Bits-1:0] a_d, b_d, a_q, b_q;
        logic [2*Bits-1:0] product;

        if (part < 2) begin : g_halves
          assign {a_d, b_d} = {a_i[part*Half+:Bits], b_i[part*Half+:Bits]};
        end else begin : g_sums
          isosim_chunk_adder #(
              .WIDTH(Half),
              .BLOCK_BITS(SEGMENT)
          ) u_a (
              .a_i(a_i[Half-1:0]),
              .b_i(Half'(a_i[BITS-1:Half])),
              .carry_i(1'b0),
              .sum_o(a_d[Half-1:0]),
              .carry_o(a_d[Half])
          );

          isosim_chunk_adder #(
              .WIDTH(Half),
              .BLOCK_BITS(SEGMENT)
          ) u_b (
              .a_i(b_i[Half-1:0]),
              .b_i(Half'(b_i[BITS-1:Half])),
              .carry_i(1'b0),
              .sum_o(b_d[Half-1:0]),
              .carry_o(b_d[Half])
          );
        end

        always_ff @(posedge clk_i) {a_q, b_q} <= {a_d, b_d};

        isosim_karatsuba_square #(
            .BITS(Bits),
            .LEVELS(LEVELS - 1),
            .TILE_A(TILE_A),
            .TILE_B(TILE_B),
            .BLOCK(BLOCK),
            .HOLD_OPERANDS(HOLD_OPERANDS),
            .HOLD_PRODUCTS(HOLD_PRODUCTS),
            .SEGMENT(SEGMENT),
            .CARRY(CARRY),
            .CARRY_CHAINS(CARRY_CHAINS),
            .TILES_SUM_CYCLES(TILES_SUM_CYCLES),
            .TILES_RESOLVING_CYCLES(TILES_RESOLVING_CYCLES),
            .JOINING_SUM_CYCLES(JOINING_SUM_CYCLES),
            .JOINING_RESOLVING_CYCLES(JOINING_RESOLVING_CYCLES)
        ) u_square (
            .clk_i(clk_i),
            .a_i(a_q),
            .b_i(b_q),
            .product_o(product)
        );
      end

      assign rows = {
        RowBits'(g_part[1].product) << Half,
        RowBits'(g_part[2].product) << Half,
        RowBits'(g_part[0].product) << Half,
        g_part[1].product,
        g_part[0].product
      };
    end

    if (GIVES_ROWS) begin : g_rows
      assign product_o = rows;
    end else begin : g_sum
      // Where three products are joined, the lowest bits are those of the first, and only wait.
      localparam int Low = Tiled ? 0 : Half;
      localparam int Width = RowBits - Low;
      localparam int Cycles = JOINING_SUM_CYCLES + JOINING_RESOLVING_CYCLES;
      logic [Rows*Width-1:0] upper_rows;
      logic [Width-1:0] words, carries;

      for (row = 0; row < Rows; row = row + 1) begin : g_row
        assign upper_rows[row*Width+:Width] = rows[row*RowBits+Low+:Width];
      end

      if (!Tiled) begin : g_lowest
        isosim_delay #(
            .WIDTH (Low),
            .CYCLES(Cycles)
        ) u_delay (
            .clk_i  (clk_i),
            .age_i  ({Cycles{1'b1}}),
            .value_i(rows[Low-1:0]),
            .value_o(product_o[Low-1:0])
        );
      end

      isosim_row_sum #(
          .WIDTH(Width),
          .ROWS(Rows),
          .SUBTRACTED(Tiled ? '0 : Rows'(4'b1010)),
          .FIRST(SEGMENT),
          .SEGMENT(SEGMENT),
          .CARRY(CARRY),
          .CYCLES(Tiled ? TILES_SUM_CYCLES : JOINING_SUM_CYCLES),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_sum (
          .clk_i(clk_i),
          // gated: .ages_i({Tiled ? TILES_SUM_CYCLES : JOINING_SUM_CYCLES{1'b1}}),
          .rows_i(upper_rows),
          .valid_i(1'b0),
          .continues_i(1'b0),
          .words_o(words),
          .carries_o(carries)
      );

      isosim_carry_resolver #(
          .WIDTH  (Width),
          .FIRST  (SEGMENT),
          .SEGMENT(SEGMENT),
          .CARRY  (CARRY),
          .CYCLES (Tiled ? TILES_RESOLVING_CYCLES : JOINING_RESOLVING_CYCLES)
      ) u_resolver (
          .clk_i(clk_i),
          .words_i(words),
          .carries_i(carries),
          .sum_o(product_o[Low+:Width])
      );
    end
  endgenerate
endmodule
