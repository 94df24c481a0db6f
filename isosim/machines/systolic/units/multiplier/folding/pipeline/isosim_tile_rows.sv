// Rows that add up to a_i * b_i, as long as isosim_dsp_chain takes. The products of tiles that do
// not overlap share a row. A tile is left out if none of its bits lie from LOW up to below HIGH.
module isosim_tile_rows #(
    parameter int A_BITS = 36,
    parameter int B_BITS = 50,
    parameter int LOW = 0,
    parameter int HIGH = A_BITS + B_BITS,
    // The sides of a tile. It is a cascade of blocks, each of which takes BLOCK bits of the longer.
    parameter int TILE_A = 18,
    parameter int TILE_B = 18,
    parameter int BLOCK = 18,
    parameter bit HOLD_OPERANDS = 0,
    parameter bit HOLD_PRODUCTS = 0,
    // These two follow from the others. Along b, every SPAN-th tile is in the same row.
    parameter int SPAN = 1 + ((A_BITS < TILE_A ? A_BITS : TILE_A) + TILE_B - 1) / TILE_B,
    parameter int ROWS = SPAN * ((A_BITS + TILE_A - 1) / TILE_A)
) (
    input  logic                            clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [              A_BITS-1:0] a_i,
    input  logic [              B_BITS-1:0] b_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic [ROWS*(A_BITS+B_BITS)-1:0] rows_o
);
  localparam int Bits = A_BITS + B_BITS;

  genvar row, slot;
  generate
    for (row = 0; row < ROWS; row = row + 1) begin : g_row
      localparam int LowA = row / SPAN * TILE_A;
      localparam int BitsA = A_BITS - LowA < TILE_A ? A_BITS - LowA : TILE_A;
      // A last strip of a that just misses one block's narrow side takes the wide sides.
      // A single bit too many needs no block.
      localparam bit Turned = TILE_A > TILE_B && BitsA > BLOCK + 1 && BitsA <= TILE_B;
      localparam bit AlongA = TILE_A >= TILE_B && !Turned;
      localparam int TileB = Turned ? TILE_A : TILE_B;
      localparam int SlotBits = SPAN * TileB;
      localparam int Slots = (B_BITS + SlotBits - 1) / SlotBits;
      // verilator lint_off UNUSEDSIGNAL
      logic [Slots*SlotBits-1:0] products;  // The last slot may end in padding.
      // verilator lint_on UNUSEDSIGNAL

      for (slot = 0; slot < Slots; slot = slot + 1) begin : g_slot
        localparam int LowB = slot * SlotBits + row % SPAN * TileB;
        localparam int BitsB = B_BITS - LowB < TileB ? B_BITS - LowB : TileB;

        if (BitsB > 0 && LowA + LowB < HIGH && LowA + LowB + BitsA + BitsB > LOW) begin : g_tile
          localparam int Long = AlongA ? BitsA : BitsB;
          localparam int Short = AlongA ? BitsB : BitsA;
          logic [Long-1:0] long_side;
          logic [Short-1:0] short_side;
          logic [Long+Short-1:0] product;

          assign {long_side, short_side} = AlongA ? {a_i[LowA+:BitsA], b_i[LowB+:BitsB]}
              : {b_i[LowB+:BitsB], a_i[LowA+:BitsA]};

          isosim_dsp_chain #(
              .LONG_BITS(Long),
              .SHORT_BITS(Short),
              .STEP(BLOCK),
              .HOLD_OPERANDS(HOLD_OPERANDS),
              .HOLD_PRODUCTS(HOLD_PRODUCTS)
          ) u_chain (
              .clk_i(clk_i),
              .long_i(long_side),
              .short_i(short_side),
              .product_o(product)
          );

          assign products[slot*SlotBits+:SlotBits] = SlotBits'(product);
        end else begin : g_empty
          assign products[slot*SlotBits+:SlotBits] = '0;
        end
      end

      assign rows_o[row*Bits+:Bits] = Bits'(products) << (LowA + row % SPAN * TileB);
    end
  endgenerate
endmodule
