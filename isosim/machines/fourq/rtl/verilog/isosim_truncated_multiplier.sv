// Parts of the product of a 256-bit x and a factor that comes 17 bits at a time, lowest first
// (Järvinen et al. 2016, Algorithm 3). Each such row is added to the total, which moves down.
//
// A row takes 14 cycles, counted from 0. Its operands stand still from cycle 1 on, while the
// carries run along the chain of multiplier blocks. The total takes the row in the last three.
module isosim_truncated_multiplier #(
    // The bits of x that one multiplier block takes.
    parameter int TILE_BITS = 24
) (
    input  logic         clk_i,
    input  logic         clear_i,
    // Bit t is high in cycle 11 + t of a row.
    input  logic [  2:0] adding_i,
    input  logic [255:0] x_i,
    input  logic [ 16:0] word_i,
    // floor(xy / 2^256) mod 2^64, after a factor y of 12 rows.
    output logic [ 63:0] high_o,
    // xy mod 2^64, from the last cycle of a factor of 4 rows. It rests on x mod 2^64 alone.
    output logic [ 63:0] low_o
);
  localparam int RowBits = 17, LongRows = 12, ShortRows = 4;
  localparam int Third = 91, TotalBits = 3 * Third;
  localparam int Tiles = (256 + TILE_BITS - 1) / TILE_BITS;
  // There is time for 11 registers along the chain. With narrower blocks, several share one.
  localparam int TilesACycle = (Tiles + 10) / 11;

  logic [Tiles*TILE_BITS-1:0] x;
  logic [Tiles*TILE_BITS+RowBits-1:0] row;
  wire [RowBits-1:0] carries[0:Tiles]  /*verilator split_var*/;

  assign x = (Tiles * TILE_BITS)'(x_i);
  assign carries[0] = '0;

  genvar tile;
  generate
    for (tile = 0; tile < Tiles; tile = tile + 1) begin : g_tile
      localparam bit HoldsCarry = (tile + 1) % TilesACycle == 0 || tile == Tiles - 1;
      logic [TILE_BITS+RowBits-1:0] product, sum, sum_q;

      isosim_tile #(
          .A_BITS(RowBits),
          .B_BITS(TILE_BITS),
          .HOLD_PRODUCT(1)
      ) u_tile (
          .clk_i(clk_i),
          .a_i(word_i),
          .b_i(x[tile*TILE_BITS+:TILE_BITS]),
          .product_o(product)
      );

      assign sum = product + (TILE_BITS + RowBits)'(carries[tile]);
      always_ff @(posedge clk_i) sum_q <= sum;
      assign row[tile*TILE_BITS+:TILE_BITS] = sum_q[TILE_BITS-1:0];
      assign carries[tile+1] = HoldsCarry ? sum_q[TILE_BITS+:RowBits] : sum[TILE_BITS+:RowBits];
    end
  endgenerate

  assign row[Tiles*TILE_BITS+:RowBits] = carries[Tiles];

  logic [TotalBits-1:0] total_q, total_d, shifted;
  logic [ShortRows*RowBits-1:0] passed_q;
  // The carries into and out of each third of the total.
  logic [2:0] carry_in_q, carry_out;
  logic unused_bits;

  assign shifted = total_q >> RowBits;
  assign unused_bits = ^{row >> TotalBits, carry_out[2]};

  genvar third;
  generate
    for (third = 0; third < 3; third = third + 1) begin : g_third
      localparam int Low = third * Third;
      logic unused_bit;  // The carry enters through it, so that this is one addition.

      assign {carry_out[third], total_d[Low+:Third], unused_bit} =
          {1'b0, shifted[Low+:Third], 1'b1} + {1'b0, row[Low+:Third], carry_in_q[third]};
    end
  endgenerate

  always_ff @(posedge clk_i) begin
    carry_in_q <= {carry_out[1:0], 1'b0};
    // Each third is replaced before the one above it, of which it needs the old value.
    for (int part = 0; part < 3; part = part + 1)
      if (adding_i[part]) total_q[part*Third+:Third] <= total_d[part*Third+:Third];
    // These are the bits that the next row shifts out of the total.
    if (adding_i[1]) passed_q <= {total_q[RowBits-1:0], passed_q[ShortRows*RowBits-1:RowBits]};
    if (clear_i) {total_q, passed_q} <= '0;
  end

  assign high_o = total_q[256-(LongRows-1)*RowBits+:64];
  assign low_o  = passed_q[63:0];
endmodule
