// The product of two signed words, four cycles later, as two numbers whose sum it is.
//
// Two cycles are those of the multiplier blocks, and two compress their products. No carry runs
// along the word, so its width hardly bears on the clock.
module isosim_mac_multiplier #(
    parameter int WORD_BITS = 64,
    parameter int PRODUCT_BITS = 2 * WORD_BITS + 2,
    // The two sides of a tile. WIDE is at least NARROW, and less than the word.
    parameter int NARROW = 17,
    parameter int WIDE = 24
) (
    input  logic                    clk_i,
    // Each has a sign bit above its word.
    input  logic [     WORD_BITS:0] a_i,
    input  logic [     WORD_BITS:0] b_i,
    output logic [PRODUCT_BITS-1:0] x_o,
    output logic [PRODUCT_BITS-1:0] y_o
);
  localparam int Rows = (WORD_BITS + NARROW - 1) / NARROW;
  localparam int Columns = (WORD_BITS + WIDE - 1) / WIDE;
  localparam int Terms = 2 * Rows + 3;
  // With so many numbers between them, the two cycles have about as many levels of adders.
  localparam int Halfway = Terms < 16 ? 4 : Terms / 4 + 1;
  localparam int HighBits = PRODUCT_BITS - WORD_BITS;

  logic [Terms*PRODUCT_BITS-1:0] terms;
  logic [Halfway*PRODUCT_BITS-1:0] halfway_d, halfway_q;
  logic [2*PRODUCT_BITS-1:0] product_d;

  // In one row, every second tile's product lies clear of the last, so a row is two terms.
  genvar row, parity, slot;
  generate
    for (row = 0; row < Rows; row = row + 1) begin : g_row
      localparam int ALow = row * NARROW;
      localparam int ABits = WORD_BITS - ALow < NARROW ? WORD_BITS - ALow : NARROW;

      for (parity = 0; parity < 2; parity = parity + 1) begin : g_parity
        localparam int Slots = (Columns + 1 - parity) / 2;
        logic [Slots*2*WIDE-1:0] products;

        for (slot = 0; slot < Slots; slot = slot + 1) begin : g_slot
          localparam int BLow = (2 * slot + parity) * WIDE;
          localparam int BBits = WORD_BITS - BLow < WIDE ? WORD_BITS - BLow : WIDE;
          logic [ABits+BBits-1:0] product;

          isosim_tile #(
              .A_BITS(ABits),
              .B_BITS(BBits),
              .HOLD_OPERANDS(1'b1),
              .HOLD_PRODUCT(1'b1)
          ) u_tile (
              .clk_i(clk_i),
              .a_i(a_i[ALow+:ABits]),
              .b_i(b_i[BLow+:BBits]),
              .product_o(product)
          );

          assign products[slot*2*WIDE+:2*WIDE] = (2 * WIDE)'(product);
        end

        assign terms[(2*row+parity)*PRODUCT_BITS+:PRODUCT_BITS] =
            PRODUCT_BITS'(products) << (ALow + parity * WIDE);
      end
    end
  endgenerate

  // The tiles are unsigned. A sign bit is worth -2^WORD_BITS, so it subtracts the other factor from
  // the product's upper half: it adds the complement, and 1. The signs' own product counts once.
  logic a_negative, b_negative;
  logic [HighBits-1:0] signed_b, unsigned_a;
  logic [HighBits-1:0] less_b_q, less_b_qq, less_a_q, less_a_qq;
  logic [1:0] signs_q, signs_qq;

  assign a_negative = a_i[WORD_BITS];
  assign b_negative = b_i[WORD_BITS];
  assign signed_b = {{(HighBits - WORD_BITS) {b_negative}}, b_i[WORD_BITS-1:0]};
  assign unsigned_a = HighBits'(a_i[WORD_BITS-1:0]);

  always_ff @(posedge clk_i) begin
    less_b_q <= a_negative ? ~signed_b : '0;
    less_a_q <= b_negative ? ~unsigned_a : '0;
    signs_q <= {a_negative && b_negative, a_negative != b_negative};
    {less_b_qq, less_a_qq, signs_qq} <= {less_b_q, less_a_q, signs_q};
  end

  assign terms[2*Rows*PRODUCT_BITS+:3*PRODUCT_BITS] = {
    {HighBits'(signs_qq), {WORD_BITS{1'b0}}},
    {less_a_qq, {WORD_BITS{1'b0}}},
    {less_b_qq, {WORD_BITS{1'b0}}}
  };

  isosim_compressor #(
      .WIDTH(PRODUCT_BITS),
      .TERMS(Terms),
      .SUMS (Halfway)
  ) u_first (
      .terms_i(terms),
      .sums_o (halfway_d)
  );

  isosim_compressor #(
      .WIDTH(PRODUCT_BITS),
      .TERMS(Halfway),
      .SUMS (2)
  ) u_second (
      .terms_i(halfway_q),
      .sums_o (product_d)
  );

  always_ff @(posedge clk_i) begin
    halfway_q  <= halfway_d;
    {x_o, y_o} <= product_d;
  end
endmodule
