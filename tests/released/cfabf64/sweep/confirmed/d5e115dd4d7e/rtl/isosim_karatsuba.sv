// A product by Karatsuba's method: each of LEVELS levels makes it from three of half the width.
// A level takes three cycles. The last products take one cycle more than an isosim_dsp_chain.
module isosim_karatsuba #(
    // The left factor is not the narrower one.
    parameter int A_BITS = 64,
    parameter int B_BITS = 64,
    parameter int LEVELS = 1,
    // isosim_digit_multiplier describes these.
    parameter int TILE_DIGIT = 17,
    parameter int TILE_OPERAND = 24,
    parameter int CHAINED = 3,
    parameter bit HOLD_OPERANDS = 0,
    parameter bit HOLD_PRODUCTS = 0,
    parameter bit CARRY_CHAINS = 0
) (
    input  logic                     clk_i,
    input  logic [       A_BITS-1:0] a_i,
    input  logic [       B_BITS-1:0] b_i,
    output logic [A_BITS+B_BITS-1:0] product_o
);
  localparam int Bits = A_BITS + B_BITS;

  genvar part, tile;
  generate
    if (LEVELS == 0) begin : g_grid
      localparam int Long = CHAINED * TILE_DIGIT;
      localparam int Columns = (B_BITS + TILE_OPERAND - 1) / TILE_OPERAND;
      localparam int Tiles = (A_BITS + Long - 1) / Long * Columns;
      logic [Tiles*Bits-1:0] terms;
      logic [Bits-1:0] sum;

      for (tile = 0; tile < Tiles; tile = tile + 1) begin : g_tile
        localparam int LowA = tile / Columns * Long;
        localparam int LowB = tile % Columns * TILE_OPERAND;
        localparam int BitsA = A_BITS - LowA < Long ? A_BITS - LowA : Long;
        localparam int BitsB = B_BITS - LowB < TILE_OPERAND ? B_BITS - LowB : TILE_OPERAND;
        logic [BitsA+BitsB-1:0] product;

        isosim_dsp_chain #(
            .LONG_BITS(BitsA),
            .SHORT_BITS(BitsB),
            .STEP(TILE_DIGIT),
            .HOLD_OPERANDS(HOLD_OPERANDS),
            .HOLD_PRODUCTS(HOLD_PRODUCTS)
        ) u_chain (
            .clk_i(clk_i),
            .long_i(a_i[LowA+:BitsA]),
            .short_i(b_i[LowB+:BitsB]),
            .product_o(product)
        );

        assign terms[tile*Bits+:Bits] = Bits'(product) << (LowA + LowB);
      end

      isosim_sum #(
          .WIDTH(Bits),
          .TERMS(Tiles),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_sum (
          .terms_i(terms),
          .sum_o  (sum)
      );

      always_ff @(posedge clk_i) product_o <= sum;
    end else begin : g_level
      localparam int Half = (A_BITS + 1) / 2;
      // If b has no upper half, the two halves of a times b are all that is needed.
      localparam bit Splits = B_BITS > Half;
      localparam int Parts = Splits ? 3 : 2;
      // Part 0 is of the lower halves, part 1 of the upper ones, and part 2 of their sums.
      wire [Bits-1:0] products[0:Parts-1];
      logic [Bits-1:0] outer_q;
      logic [Bits-Half-1:0] middle_q;

      for (part = 0; part < Parts; part = part + 1) begin : g_part
        localparam int BitsA = part == 0 ? Half : part == 1 ? A_BITS - Half : Half + 1;
        localparam int BitsB = !Splits ? B_BITS : part == 1 ? B_BITS - Half : BitsA;
        localparam int Wide = BitsA < BitsB ? BitsB : BitsA;
        localparam int Narrow = BitsA + BitsB - Wide;
        logic [BitsA-1:0] a_q;
        logic [BitsB-1:0] b_q;
        logic [BitsA+BitsB-1:0] product;

        if (part == 0) begin : g_lower
          always_ff @(posedge clk_i) {a_q, b_q} <= {a_i[BitsA-1:0], b_i[BitsB-1:0]};
        end else if (part == 1) begin : g_upper
          always_ff @(posedge clk_i) {a_q, b_q} <= {a_i[Half+:BitsA], b_i[B_BITS-1-:BitsB]};
        end else begin : g_sums
          always_ff @(posedge clk_i) begin
            a_q <= BitsA'(a_i[Half-1:0]) + BitsA'(a_i[A_BITS-1:Half]);
            b_q <= BitsB'(b_i[Half-1:0]) + BitsB'(b_i[B_BITS-1:Half]);
          end
        end

        isosim_karatsuba #(
            .A_BITS(Wide),
            .B_BITS(Narrow),
            .LEVELS(LEVELS - 1),
            .TILE_DIGIT(TILE_DIGIT),
            .TILE_OPERAND(TILE_OPERAND),
            .CHAINED(CHAINED),
            .HOLD_OPERANDS(HOLD_OPERANDS),
            .HOLD_PRODUCTS(HOLD_PRODUCTS),
            .CARRY_CHAINS(CARRY_CHAINS)
        ) u_part (
            .clk_i(clk_i),
            .a_i(BitsA < BitsB ? Wide'(b_q) : Wide'(a_q)),
            .b_i(BitsA < BitsB ? Narrow'(a_q) : Narrow'(b_q)),
            .product_o(product)
        );

        // The product of the sums may be wider, but the middle term that is left of it is not.
        // verilator lint_off UNUSEDSIGNAL
        logic [Bits+BitsA+BitsB-1:0] padded;
        // verilator lint_on UNUSEDSIGNAL

        assign padded = {Bits'(0), product};
        assign products[part] = padded[Bits-1:0];
      end

      always_ff @(posedge clk_i) begin
        outer_q <= Splits ? products[0] | products[1] << 2 * Half : products[0];
        middle_q <= (Bits - Half)'(Splits ? products[Parts-1] - products[0] - products[1]
            : products[1]);
        product_o <= {outer_q[Bits-1:Half] + middle_q, outer_q[Half-1:0]};
      end
    end
  endgenerate
endmodule
