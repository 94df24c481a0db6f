// Rows that add up to a_i * b_i << SHIFT. Each has lost its bits below LOW, and is WIDTH bits wide.
//
// Each cycle multiplies b by one digit of a, the lowest first. With one digit, the rows are those
// of the tiles or of the squares. With more, they are an accumulator's words and carries.
module isosim_product_rows #(
    parameter int A_BITS = 36,
    parameter int B_BITS = 36,
    parameter int SHIFT = 0,
    parameter int LOW = 0,
    parameter int WIDTH = 72,
    parameter int DIGIT = 18,
    // Whether the operands go into registers first. With several digits they must.
    parameter bit HOLD_INPUTS = 1,
    // The rows of one digit's product, and the rows of the whole.
    parameter int DIGIT_ROWS = 2,
    parameter int ROWS = 2,
    // From the operands to the rows, and those of these cycles that the accumulator's sum takes.
    parameter int CYCLES = 4,
    parameter int ACCUMULATING_CYCLES = 1,
    parameter int ACCUMULATOR_SEGMENT = 18,
    // With any, a and b are equally wide, and a digit multiplies each digit of b in an
    // isosim_karatsuba_square. A lone square gives its four rows, of which two count as negative.
    parameter int LEVELS = 0,
    parameter int TILES_SUM_CYCLES = 1,
    parameter int TILES_RESOLVING_CYCLES = 1,
    parameter int JOINING_SUM_CYCLES = 1,
    parameter int JOINING_RESOLVING_CYCLES = 1,
    // As for isosim_tile_rows.
    parameter int TILE_A = 18,
    parameter int TILE_B = 18,
    parameter int BLOCK = 18,
    parameter bit HOLD_OPERANDS = 0,
    parameter bit HOLD_PRODUCTS = 0,
    // As for isosim_row_sum.
    parameter int SEGMENT = 16,
    parameter int CARRY = 3,
    parameter bit CARRY_CHAINS = 1
) (
    input  logic                  clk_i,
    // verilator lint_off UNUSEDSIGNAL
    // gated: input  logic                  rst_i,
    // Bit t is high t cycles after the operands were there.
    input  logic [    CYCLES-1:0] age_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic [    A_BITS-1:0] a_i,
    input  logic [    B_BITS-1:0] b_i,
    output logic [ROWS*WIDTH-1:0] rows_o
);
  localparam int Digits = (A_BITS + DIGIT - 1) / DIGIT;
  localparam int DigitBits = DIGIT + B_BITS;
  localparam int Bits = Digits * DIGIT + B_BITS;
  // gated: // The cycles in which the tiles or the squares have a digit.
  // gated: localparam int FirstCycle = 32'(HOLD_INPUTS || Digits > 1);
  // gated: localparam int LastCycle = CYCLES - 1 - (Digits > 1 ? ACCUMULATING_CYCLES : 0);

  logic [DIGIT-1:0] digit;
  logic [B_BITS-1:0] b;
  logic [DIGIT_ROWS*DigitBits-1:0] digit_rows;
  // verilator lint_off UNUSEDSIGNAL
  logic [ROWS*Bits-1:0] rows;
  // verilator lint_on UNUSEDSIGNAL

  genvar row, piece;
  generate
    if (Digits == 1) begin : g_whole
      // clocked while age_i[0]
      isosim_optional_register #(
          .WIDTH  (DigitBits),
          .PRESENT(HOLD_INPUTS)
      ) u_inputs (
          .clk_i  (clk_i),
          .value_i({a_i, b_i}),
          .value_o({digit, b})
      );

      assign rows = digit_rows;
    end else begin : g_digits
      localparam int Done = (Digits - 1) * DIGIT;
      logic [A_BITS-1:0] a_q;
      logic [DigitBits-1:0] words, carries;
      // The digits that have left the accumulator.
      logic [Done-1:0] done_words_q, done_carries_q;
      logic continues_q;
      // gated: logic [ACCUMULATING_CYCLES-1:0] adding;
      // gated: for (row = 0; row < ACCUMULATING_CYCLES; row = row + 1) begin : g_adding
      // gated:   assign adding[row] = |age_i[LastCycle+1+row-:Digits] || rst_i;
      // gated: end

      always_ff @(posedge clk_i) begin
        // clocked while |age_i[0+:Digits]
        a_q <= age_i[0] ? a_i : a_q >> DIGIT;
        if (age_i[0]) b <= b_i;
        // The last digit's total is made in cycle CYCLES - 1, and the others' just before it.
        continues_q <= |age_i[CYCLES-3-:Digits-1];
        // clocked while |age_i[CYCLES-1-:Digits-1]
        done_words_q <= Done'({words[DIGIT-1:0], done_words_q} >> DIGIT);
        // clocked while |age_i[CYCLES-1-:Digits-1]
        done_carries_q <= Done'({carries[DIGIT-1:0], done_carries_q} >> DIGIT);
      end

      isosim_row_sum #(
          .WIDTH(DigitBits),
          .ROWS(DIGIT_ROWS),
          .FIRST(ACCUMULATOR_SEGMENT),
          .SEGMENT(ACCUMULATOR_SEGMENT),
          .CARRY(CARRY),
          .CYCLES(ACCUMULATING_CYCLES),
          .ACCUMULATES(1'b1),
          .SHIFT(DIGIT),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_accumulator (
          .clk_i(clk_i),
          // gated: .ages_i(adding),
          .rows_i(digit_rows),
          .valid_i(1'b1),
          .continues_i(continues_q),
          .words_o(words),
          .carries_o(carries)
      );

      assign digit = a_q[DIGIT-1:0];
      assign rows  = {carries, done_carries_q, words, done_words_q};
    end

    if (LEVELS == 0) begin : g_tiles
      // clocked while |age_i[LastCycle:FirstCycle]
      isosim_tile_rows #(
          .A_BITS(DIGIT),
          .B_BITS(B_BITS),
          // A tile that the first digit does not need may still serve a later one.
          .LOW(LOW - (Digits - 1) * DIGIT),
          .HIGH(LOW + WIDTH - SHIFT),
          .TILE_A(TILE_A),
          .TILE_B(TILE_B),
          .BLOCK(BLOCK),
          .HOLD_OPERANDS(HOLD_OPERANDS),
          .HOLD_PRODUCTS(HOLD_PRODUCTS)
      ) u_tiles (
          .clk_i (clk_i),
          .a_i   (digit),
          .b_i   (b),
          .rows_o(digit_rows)
      );
    end else begin : g_squares
      // There are as many squares as digits.
      for (piece = 0; piece < Digits; piece = piece + 1) begin : g_piece
        logic [(Digits == 1 ? 8 : 2)*DIGIT-1:0] product;

        // clocked while |age_i[LastCycle:FirstCycle]
        isosim_karatsuba_square #(
            .BITS(DIGIT),
            .LEVELS(LEVELS),
            .GIVES_ROWS(Digits == 1),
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
            .a_i(digit),
            .b_i(DIGIT'(b >> piece * DIGIT)),
            .product_o(product)
        );

        if (Digits == 1) begin : g_only
          assign digit_rows = product;
        end else begin : g_shared
          // Every other square lies in the same row, which this one extends.
          logic [DigitBits-1:0] below, extended;

          assign extended = below | DigitBits'(product) << piece * DIGIT;
          if (piece < 2) begin : g_first
            assign below = '0;
          end else begin : g_further
            assign below = g_piece[piece-2].g_shared.extended;
          end
          if (piece >= Digits - 2) begin : g_last
            assign digit_rows[piece%2*DigitBits+:DigitBits] = extended;
          end
        end
      end
    end

    for (row = 0; row < ROWS; row = row + 1) begin : g_placed
      assign rows_o[row*WIDTH+:WIDTH] = WIDTH'(rows[row*Bits+LOW+:Bits-LOW]) << SHIFT;
    end
  endgenerate
endmodule
