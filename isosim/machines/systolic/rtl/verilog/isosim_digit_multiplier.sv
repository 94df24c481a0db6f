// One round in each cycle: total = (total >> DIGIT) + (digit * operand << SHIFT) + addend.
// A round takes three cycles: the DSP blocks, the sum of their products, and the accumulation.
//
// No carry crosses a whole number. The total is SEGMENTS words of DIGIT bits, each with 4 bits of
// carry that belong to the word above. Word 0 is thus exact: it is the round's finished digit.
(* keep_hierarchy = "yes" *)
module isosim_digit_multiplier #(
    // From 5 to 102.
    parameter int DIGIT = 17,
    parameter int OPERAND = 48,
    parameter int SHIFT = 0,
    parameter int SEGMENTS = 1 + (OPERAND + SHIFT + DIGIT - 1) / DIGIT,
    // 0 if every round continues the total of another stage.
    parameter bit FOLDED = 1
) (
    input  logic                      clk_i,
    input  logic [         DIGIT-1:0] digit_i,
    input  logic [       OPERAND-1:0] operand_i,
    // For the round whose digit came two cycles ago. With take_i, it continues the total given
    // here, which is already shifted, in place of this stage's own.
    input  logic                      take_i,
    input  logic [SEGMENTS*DIGIT-1:0] words_i,
    input  logic [    SEGMENTS*4-1:0] carries_i,
    input  logic [         DIGIT-1:0] addend_i,
    output logic [SEGMENTS*DIGIT-1:0] words_o,
    output logic [    SEGMENTS*4-1:0] carries_o
);
  localparam int Long = 51, Short = 24;
  localparam int Rows = (DIGIT + Long - 1) / Long;
  localparam int Columns = (OPERAND + Short - 1) / Short;
  // The products of every fourth column of a row do not overlap, and so make one number: a layer.
  localparam int Layers = 4 * Rows;
  localparam int Slots = (Columns + 3) / 4;
  localparam int SlotBits = 4 * Short;
  localparam int Bits = SEGMENTS * DIGIT;

  wire [Bits-1:0] layers[0:Layers-1];

  genvar layer, slot, segment;
  for (layer = 0; layer < Layers; layer = layer + 1) begin : g_layer
    localparam int RowLow = layer / 4 * Long;
    localparam int RowBits = DIGIT - RowLow < Long ? DIGIT - RowLow : Long;
    // verilator lint_off UNUSEDSIGNAL
    logic [Slots*SlotBits-1:0] products;  // The last slot may end in padding.
    // verilator lint_on UNUSEDSIGNAL

    for (slot = 0; slot < Slots; slot = slot + 1) begin : g_slot
      localparam int Low = (4 * slot + layer % 4) * Short;
      localparam int ColumnBits = OPERAND - Low < Short ? OPERAND - Low : Short;

      if (ColumnBits > 0) begin : g_product
        logic [RowBits+ColumnBits-1:0] product;

        isosim_dsp_chain #(
            .LONG_BITS (RowBits),
            .SHORT_BITS(ColumnBits)
        ) u_chain (
            .clk_i(clk_i),
            .long_i(digit_i[RowLow+:RowBits]),
            .short_i(operand_i[Low+:ColumnBits]),
            .product_o(product)
        );

        assign products[slot*SlotBits+:SlotBits] = SlotBits'(product);
      end else begin : g_empty
        assign products[slot*SlotBits+:SlotBits] = '0;
      end
    end

    assign layers[layer] = Bits'(products) << (SHIFT + RowLow + layer % 4 * Short);
  end

  logic [Bits-1:0] words;
  logic [SEGMENTS*4-1:0] carries;

  assign words   = take_i || !FOLDED ? words_i : words_o >> DIGIT;
  assign carries = take_i || !FOLDED ? carries_i : carries_o;

  for (segment = 0; segment < SEGMENTS; segment = segment + 1) begin : g_segment
    localparam int Low = segment * DIGIT;
    localparam int SumBits = DIGIT + 4;
    wire [SumBits-1:0] partial[0:Layers]  /*verilator split_var*/;
    logic [SumBits-1:0] product_q, total;

    assign partial[0] = '0;
    for (layer = 0; layer < Layers; layer = layer + 1) begin : g_term
      assign partial[layer+1] = partial[layer] + SumBits'(layers[layer][Low+:DIGIT]);
    end

    assign total = product_q + SumBits'(words[Low+:DIGIT]) + SumBits'(carries[4*segment+:4])
        + (segment == 0 ? SumBits'(addend_i) : '0);

    always_ff @(posedge clk_i) begin
      product_q <= partial[Layers];
      {carries_o[4*segment+:4], words_o[Low+:DIGIT]} <= total;
    end
  end
endmodule
