// Splits a scalar into four 64-bit parts along a lattice, and recodes those into 65 signed digits
// (Järvinen et al. 2016, section 4 and Algorithm 2).
//
// The parts lie in a ring that turns past one adder. The unit goes through these phases:
//
//   Seed         4 cycles   The parts are OFFSET. The first takes the scalar.
//   Multiply  1568 cycles   For each basis vector, 12 rows give the scalar's coordinate along it.
//                           Then for each part, 4 rows give that coordinate times the vector's entry.
//   Correct      4 cycles   If the first part is even, the last basis vector is added.
//   Recode     260 cycles   Each turn of the ring gives a digit, and halves the parts.
//   Wait                    The rest of CYCLES.
module isosim_scalar_unit #(
    // From the start until the unit is free again.
    parameter int CYCLES = 1984,
    parameter int TILE_BITS = 24,
    // For each vector, 32 words of 32 bits. The first 28 hold the factors' rows, lowest first: the
    // vector's ℓ, then each of its entries, negated modulo 2^64.
    parameter logic [4*32*32-1:0] ROWS = '0,
    // Four parts each, the first in the lowest bits.
    parameter logic [255:0] OFFSET = '0,
    parameter logic [255:0] LAST_VECTOR = '0
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         start_i,
    // It must stand still while busy_o is high.
    input  logic [255:0] scalar_i,
    output logic         busy_o,
    // The digit at this position. Outside Recode the position keeps counting through them all,
    // which lets an idle core wipe its digits.
    output logic         valid_o,
    output logic [  6:0] position_o,
    output logic [  3:0] digit_o
);
  localparam logic [4:0] LongRows = 12, LastRow = 27;
  localparam logic [6:0] LastPosition = 64;
  localparam int RowCycles = 14, TimerBits = $clog2(CYCLES);

  // The phase. starting_q is the first cycle of Seed.
  logic starting_q, seeding_q, multiplying_q, correcting_q, recoding_q;
  logic [TimerBits-1:0] cycles_left_q;
  // Bit t is high in cycle t of a row.
  logic [RowCycles-1:0] row_cycle_q;
  logic [4:0] row_q;
  logic [1:0] vector_q, part_q;
  logic has_product_q, ends_row, ends_rows, turns, at_last_part, at_last_digit;

  assign ends_row = row_cycle_q[RowCycles-1];
  assign ends_rows = ends_row && row_q == LastRow && vector_q == 2'd3;
  assign turns = seeding_q || has_product_q || correcting_q || recoding_q;
  assign at_last_part = part_q == 2'd3;
  assign at_last_digit = position_o == LastPosition;

  always_ff @(posedge clk_i) begin
    starting_q <= start_i;
    seeding_q <= start_i || seeding_q && !at_last_part;
    multiplying_q <= seeding_q && at_last_part || multiplying_q && !ends_rows;
    correcting_q <= ends_rows || correcting_q && !at_last_part;
    recoding_q <= correcting_q && at_last_part || recoding_q && !(at_last_part && at_last_digit);
    busy_o <= start_i || busy_o && (cycles_left_q != '0 || multiplying_q || turns);

    row_cycle_q <= {row_cycle_q[RowCycles-2:0], seeding_q && at_last_part || ends_row && !ends_rows};
    has_product_q <= row_cycle_q[RowCycles-2] && row_q >= LongRows && row_q[1:0] == 2'd3;
    if (ends_row) row_q <= row_q == LastRow ? '0 : row_q + 1'b1;
    if (ends_row && row_q == LastRow) vector_q <= vector_q + 1'b1;
    if (turns) part_q <= part_q + 1'b1;
    if (!recoding_q || at_last_part) position_o <= at_last_digit ? '0 : position_o + 1'b1;
    if (correcting_q) position_o <= '0;
    if (cycles_left_q != '0) cycles_left_q <= cycles_left_q - 1'b1;

    if (!busy_o) begin
      {row_q, vector_q, part_q} <= '0;
      cycles_left_q <= TimerBits'(CYCLES - 1);
    end
    if (rst_i) begin
      {starting_q, seeding_q, multiplying_q, correcting_q, recoding_q, busy_o} <= '0;
      {row_cycle_q, has_product_q, position_o} <= '0;
    end
  end

  // The products. The scalar's upper bits stay at the multiplier, as no short product sees them.

  logic [63:0] x_low_q, coordinate, product;
  logic [16:0] word_q;
  logic clear_q;

  always_ff @(posedge clk_i) begin
    if (row_cycle_q[0]) begin
      word_q <= ROWS[{vector_q, row_q, 5'd0}+:17];
      if (row_q == '0) x_low_q <= scalar_i[63:0];
      else if (row_q == LongRows) x_low_q <= coordinate;
    end
    if (!busy_o) {word_q, x_low_q} <= '0;
    clear_q <= !busy_o || row_cycle_q[0] && (row_q == '0 || row_q >= LongRows && row_q[1:0] == '0);
  end

  isosim_truncated_multiplier #(
      .TILE_BITS(TILE_BITS)
  ) u_multiplier (
      .clk_i(clk_i),
      .clear_i(clear_q),
      .adding_i(row_cycle_q[RowCycles-1-:3]),
      .x_i({scalar_i[255:64], x_low_q}),
      .word_i(word_q),
      .high_o(coordinate),
      .low_o(product)
  );

  // The ring. Part number part_q is in its lowest bits, at the adder.

  logic [255:0] parts_q;
  logic [63:0] addend;
  logic [64:0] sum;
  logic corrects_q, rounds_up_q;

  // At most one of these flags is high. Under a negative sign, an odd part's digit is −1. Taking it
  // off before the halving is the same as rounding up.
  assign addend = {64{starting_q}} & scalar_i[63:0] | {64{multiplying_q}} & product
      | {64{corrects_q}} & LAST_VECTOR[{part_q, 6'd0}+:64] | 64'(rounds_up_q);
  assign sum = 65'(parts_q[63:0]) + 65'(addend);

  always_ff @(posedge clk_i) begin
    if (turns) parts_q <= {recoding_q ? sum[64:1] : sum[63:0], parts_q[255:64]};
    // When the rows end, the first part is the next to reach the adder.
    corrects_q <= ends_rows ? !parts_q[64] : corrects_q && !at_last_part;
    rounds_up_q <= valid_o ? !digit_o[3] : rounds_up_q && !at_last_part;
    if (!busy_o) {parts_q, corrects_q, rounds_up_q} <= {OFFSET, 2'b00};
  end

  // The sign is the first part's next bit, and the other parts' lowest bits pick the point.
  assign valid_o = recoding_q && part_q == 2'd0;
  assign digit_o = {parts_q[1] || at_last_digit, parts_q[192], parts_q[128], parts_q[64]};
endmodule
