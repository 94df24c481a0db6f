// One round in each cycle: total = (total >> DIGIT) + (digit * operand << SHIFT) + addend.
// A round takes three cycles: the DSP blocks, the sum of their products, and the accumulation.
// Each optional register adds one.
//
// No carry crosses a whole number. The total is SEGMENTS words of DIGIT bits, each with 4 bits of
// carry that belong to the word above. Word 0 is thus exact: it is the round's finished digit.
(* keep_hierarchy = "yes" *)
module isosim_digit_multiplier #(
    // From 5 up, and to 85 without Karatsuba's method.
    parameter int DIGIT = 17,
    parameter int OPERAND = 48,
    // Only so many low bits of the operand are multiplied.
    parameter int USED = OPERAND,
    parameter int SHIFT = 0,
    parameter int SEGMENTS = 1 + (OPERAND + SHIFT + DIGIT - 1) / DIGIT,
    // 0 if every round continues the total of another stage.
    parameter bit FOLDED = 1,
    // With any, the digit multiplies pieces of its own width, each in an isosim_karatsuba.
    parameter int KARATSUBA_LEVELS = 0,
    // The sides of one multiplier block, and how many blocks add their products in a cascade.
    parameter int TILE_DIGIT = 17,
    parameter int TILE_OPERAND = 24,
    parameter int CHAINED = 3,
    // The optional registers: before the blocks, after each block, and halfway through the sum.
    parameter bit HOLD_OPERANDS = 0,
    parameter bit HOLD_PRODUCTS = 0,
    parameter bit HOLD_SUMS = 0,
    // See isosim_sum.
    parameter bit CARRY_CHAINS = 0
) (
    input  logic                      clk_i,
    // gated: // Whether a round is being multiplied (bit 0), summed (bit 1) and accumulated (bit 2).
    // gated: input  logic [               2:0] busy_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [         DIGIT-1:0] digit_i,
    input  logic [       OPERAND-1:0] operand_i,
    // verilator lint_on UNUSEDSIGNAL
    // The round that accumulates in the next cycle continues the total given below, which is
    // already shifted, in place of this stage's own.
    input  logic                      take_i,
    // For the round that accumulates in this cycle.
    input  logic [SEGMENTS*DIGIT-1:0] words_i,
    input  logic [    SEGMENTS*4-1:0] carries_i,
    input  logic [         DIGIT-1:0] addend_i,
    output logic [SEGMENTS*DIGIT-1:0] words_o,
    output logic [    SEGMENTS*4-1:0] carries_o
);
  localparam bit Square = KARATSUBA_LEVELS > 0;
  localparam int Long = Square || DIGIT < CHAINED * TILE_DIGIT ? DIGIT : CHAINED * TILE_DIGIT;
  localparam int Short = Square ? DIGIT : TILE_OPERAND;
  localparam int Rows = (DIGIT + Long - 1) / Long;
  localparam int Columns = (OPERAND + Short - 1) / Short;
  // A cascade's product covers Span columns. So the products of every Span-th column of a row do
  // not overlap, and make one number: a layer.
  localparam int Span = 1 + (Long + Short - 1) / Short;
  localparam int Layers = Span * Rows;
  localparam int Slots = (Columns + Span - 1) / Span;
  localparam int SlotBits = Span * Short;
  localparam int Bits = SEGMENTS * DIGIT;

  wire [Bits-1:0] layers[0:Layers-1];
  // gated: logic product_clk;
  // gated: isosim_clock_gate u_product_gate (.clk_i, .enable_i(busy_i[0]), .clk_o(product_clk));

  genvar layer, slot, segment, half;
  generate
    for (layer = 0; layer < Layers; layer = layer + 1) begin : g_layer
      localparam int RowLow = layer / Span * Long;
      localparam int RowBits = DIGIT - RowLow < Long ? DIGIT - RowLow : Long;
      // verilator lint_off UNUSEDSIGNAL
      logic [Slots*SlotBits-1:0] products;  // The last slot may end in padding.
      // verilator lint_on UNUSEDSIGNAL

      for (slot = 0; slot < Slots; slot = slot + 1) begin : g_slot
        localparam int Low = (Span * slot + layer % Span) * Short;
        localparam int ColumnBits = USED - Low < Short ? USED - Low : Short;

        if (ColumnBits > 0 && Square) begin : g_karatsuba
          logic [DIGIT+ColumnBits-1:0] product;

          isosim_karatsuba #(
              .A_BITS(DIGIT),
              .B_BITS(ColumnBits),
              .LEVELS(KARATSUBA_LEVELS),
              .TILE_DIGIT(TILE_DIGIT),
              .TILE_OPERAND(TILE_OPERAND),
              .CHAINED(CHAINED),
              .HOLD_OPERANDS(HOLD_OPERANDS),
              .HOLD_PRODUCTS(HOLD_PRODUCTS),
              .CARRY_CHAINS(CARRY_CHAINS)
          ) u_karatsuba (
              .clk_i(clk_i),  // gated: .clk_i(product_clk),
              .a_i(digit_i),
              .b_i(operand_i[Low+:ColumnBits]),
              .product_o(product)
          );

          assign products[slot*SlotBits+:SlotBits] = SlotBits'(product);
        end else if (ColumnBits > 0) begin : g_product
          logic [RowBits+ColumnBits-1:0] product;

          isosim_dsp_chain #(
              .LONG_BITS(RowBits),
              .SHORT_BITS(ColumnBits),
              .STEP(TILE_DIGIT),
              .HOLD_OPERANDS(HOLD_OPERANDS),
              .HOLD_PRODUCTS(HOLD_PRODUCTS)
          ) u_chain (
              .clk_i(clk_i),  // gated: .clk_i(product_clk),
              .long_i(digit_i[RowLow+:RowBits]),
              .short_i(operand_i[Low+:ColumnBits]),
              .product_o(product)
          );

          assign products[slot*SlotBits+:SlotBits] = SlotBits'(product);
        end else begin : g_empty
          assign products[slot*SlotBits+:SlotBits] = '0;
        end
      end

      assign layers[layer] = Bits'(products) << (SHIFT + RowLow + layer % Span * Short);
    end
  endgenerate

  logic [Bits-1:0] own_words;

  assign own_words = words_o >> DIGIT;

  generate
    for (segment = 0; segment < SEGMENTS; segment = segment + 1) begin : g_segment
      localparam int Low = segment * DIGIT;
      localparam int SumBits = DIGIT + 4;
      logic [Layers*SumBits-1:0] terms;
      logic [2*SumBits-1:0] halves, held_halves;
      logic [SumBits-1:0] product_d, product_q, total;
      logic [DIGIT-1:0] word;
      logic [3:0] carry;
      logic take_q;

      isosim_local_flag u_take (
          .clk_i (clk_i),
          .flag_i(take_i),
          .flag_o(take_q)
      );

      assign word  = take_q || !FOLDED ? words_i[Low+:DIGIT] : own_words[Low+:DIGIT];
      assign carry = take_q || !FOLDED ? carries_i[4*segment+:4] : carries_o[4*segment+:4];

      for (layer = 0; layer < Layers; layer = layer + 1) begin : g_term
        assign terms[layer*SumBits+:SumBits] = SumBits'(layers[layer][Low+:DIGIT]);
      end

      for (half = 0; half < 2; half = half + 1) begin : g_half
        localparam int First = half * (Layers / 2);
        localparam int Terms = (Layers + half) / 2;

        isosim_sum #(
            .WIDTH(SumBits),
            .TERMS(Terms),
            .CARRY_CHAINS(CARRY_CHAINS)
        ) u_sum (
            .terms_i(terms[First*SumBits+:Terms*SumBits]),
            .sum_o  (halves[half*SumBits+:SumBits])
        );
      end

      isosim_optional_register #(
          .WIDTH  (2 * SumBits),
          .PRESENT(HOLD_SUMS)
      ) u_halves (
          .clk_i  (clk_i),  // gated: .clk_i  (product_clk),
          .value_i(halves),
          .value_o(held_halves)
      );

      isosim_sum #(
          .WIDTH(SumBits),
          .TERMS(2),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_product (
          .terms_i(held_halves),
          .sum_o  (product_d)
      );

      // This is the one loop that no register can cut. As a compressor tree it has one carry chain.
      assign total = product_q + SumBits'(word) + SumBits'(carry)
          + (segment == 0 ? SumBits'(addend_i) : '0);

      always_ff @(posedge clk_i) begin
        // clocked while busy_i[1]
        product_q <= product_d;
        // clocked while busy_i[2]
        {carries_o[4*segment+:4], words_o[Low+:DIGIT]} <= total;
      end
    end
  endgenerate
endmodule
