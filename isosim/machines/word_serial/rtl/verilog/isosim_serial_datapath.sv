// The multiply-accumulate unit with its buffers. It does each step a cycle after it is given,
// when the words of the RAM and of the moduli's table have arrived.
//
// Every step is one sum: the accumulator, a product of two words, and a word of each operand. An
// addition uses that product for its multiple of p. The buffer holds the last result, which a
// product overwrites in place: a word of its left factor is dead before that of the result is due.
module isosim_serial_datapath #(
    parameter int WORD_BITS = 32,
    parameter int WORDS = 2,
    parameter int ROUNDS = 2,
    parameter int PLACE_BITS = 2,
    parameter int BUFFER_BITS = 64,
    parameter int MULTIPLE_BITS = 2,
    parameter bit SUMS = 0,
    parameter bit BOOTH = 0,
    // Whether a reset also clears the buffers.
    parameter bit CLEARS = 0
) (
    input  logic                     clk_i,
    input  logic                     rst_i,
    input  logic                     step_i,
    // The product. At most one of these is high, as isosim_serial_columns describes them.
    input  logic                     reduces_i,
    input  logic                     multiplies_i,
    input  logic                     multiplies_held_i,
    input  logic                     divides_i,
    input  logic                     doubles_i,
    // Or else a multiple of p, of its complement, or 2p if the last result was negative.
    input  logic [MULTIPLE_BITS-1:0] multiple_i,
    input  logic                     complements_i,
    input  logic                     corrects_i,
    // The other terms. An operand that is not in the RAM is in the buffer.
    input  logic                     adds_left_i,
    input  logic                     adds_right_i,
    input  logic                     subtracts_i,
    input  logic                     reads_left_i,
    input  logic                     reads_right_i,
    input  logic [   PLACE_BITS-1:0] read_place_i,
    // A test inspects its left operand in one pass, and adds its right one in the next.
    input  logic                     inspects_i,
    input  logic                     if_zero_i,
    input  logic                     if_odd_i,
    // Where the step lies in its loop, and which buffer takes the sum's lowest word.
    input  logic                     begins_i,
    input  logic                     ends_column_i,
    input  logic                     ends_i,
    input  logic                     to_buffer_i,
    input  logic                     to_held_i,
    input  logic                     to_quotient_i,
    input  logic [   PLACE_BITS-1:0] write_place_i,
    // In the cycle after the step.
    input  logic [    WORD_BITS-1:0] left_word_i,
    input  logic [    WORD_BITS-1:0] right_word_i,
    input  logic [    WORD_BITS-1:0] table_word_i,
    output logic [    WORD_BITS-1:0] word_o,
    output logic                     busy_o,
    input  logic                     shift_i,
    input  logic [             31:0] host_word_i,
    output logic [             31:0] host_word_o
);
  // A column has at most three products for each place, and the carry of the one before.
  localparam int SumBits = 2 * WORD_BITS + $clog2(3 * WORDS + 1);

  logic reduces_q, multiplies_q, multiplies_held_q, divides_q, doubles_q, complements_q, corrects_q;
  logic adds_left_q, adds_right_q, subtracts_q, reads_left_q, reads_right_q, inspects_q, if_zero_q;
  logic if_odd_q, begins_q, ends_column_q, ends_q, to_buffer_q, to_held_q, to_quotient_q;
  logic [MULTIPLE_BITS-1:0] multiple_q, multiple;
  logic [PLACE_BITS-1:0] read_place_q, write_place_q;

  always_ff @(posedge clk_i) begin
    busy_o <= step_i && !rst_i;
    if (step_i) begin
      {reduces_q, multiplies_q, divides_q, doubles_q} <=
          {reduces_i, multiplies_i, divides_i, doubles_i};
      {multiple_q, complements_q, corrects_q} <= {multiple_i, complements_i, corrects_i};
      {adds_left_q, adds_right_q, subtracts_q} <= {adds_left_i, adds_right_i, subtracts_i};
      {reads_left_q, reads_right_q, read_place_q} <= {reads_left_i, reads_right_i, read_place_i};
      {inspects_q, if_zero_q, if_odd_q} <= {inspects_i, if_zero_i, if_odd_i};
      {begins_q, ends_column_q, ends_q} <= {begins_i, ends_column_i, ends_i};
      {to_buffer_q, to_quotient_q, write_place_q} <= {to_buffer_i, to_quotient_i, write_place_i};
      {multiplies_held_q, to_held_q} <= {multiplies_held_i, to_held_i};
    end
  end

  logic [WORD_BITS-1:0] buffer_word, held_word, quotient_word, left, right, first, second;
  logic [WORD_BITS-1:0] left_term, right_term;
  logic [WORD_BITS:0] doubled;
  logic [SumBits-1:0] accumulator_q, product, carried, sum;
  logic is_negative_q, is_zero_q, is_p_q, is_odd_q, passes;

  function automatic logic [WORD_BITS-1:0] only(input logic when, input logic [WORD_BITS-1:0] word);
    only = {WORD_BITS{when}} & word;
  endfunction

  assign left = reads_left_q ? left_word_i : buffer_word;
  assign right = reads_right_q ? right_word_i : buffer_word;
  assign multiple = corrects_q ? MULTIPLE_BITS'({is_negative_q, 1'b0}) : multiple_q;
  assign first = only(multiplies_q, left) | only(SUMS && multiplies_held_q, held_word)
      | only(reduces_q, quotient_word) | only(divides_q, accumulator_q[WORD_BITS-1:0])
      | WORD_BITS'(multiple);
  assign doubled = doubles_q ? {first, 1'b0} : {1'b0, first};
  assign second = only(multiplies_q || multiplies_held_q, right_word_i)
      | only(reduces_q || divides_q || multiple != '0, table_word_i ^ {WORD_BITS{complements_q}});

  // Booth's recoding halves the rows of a product of gates. Each digit is from -2 to 2.
  // A negative row is a complement and a 1. Its sign is inverted, and a constant makes up for that.
  always_comb begin
    logic [2:0] digit;
    logic [WORD_BITS:0] row;
    {digit, row} = '0;
    product = BOOTH ? '0 : SumBits'(doubled) * SumBits'(second);
    for (int low = 0; low < (BOOTH ? WORD_BITS + 2 : 0); low += 2) begin
      digit = 3'({2'b00, doubled, 1'b0} >> low);
      row = {1'b0, only(digit[1] != digit[0], second)}
          | {only(digit == 3'b011 || digit == 3'b100, second), 1'b0};
      product = product + (SumBits'({!digit[2], row ^ {(WORD_BITS + 1) {digit[2]}}}) << low)
          + (SumBits'(digit[2]) << low) + ({SumBits{1'b1}} << WORD_BITS + 1 + low);
    end
  end

  assign passes = if_zero_q ? is_zero_q || is_p_q : !if_odd_q || is_odd_q && !is_p_q;
  assign left_term = only(adds_left_q, left);
  assign right_term = only(adds_right_q && passes, right ^ {WORD_BITS{subtracts_q}});
  // A complement is one less than the negative. The accumulator is zero when a loop begins.
  assign carried = accumulator_q | SumBits'({complements_q && begins_q, subtracts_q && begins_q});
  assign sum = product + carried + SumBits'(left_term) + SumBits'(right_term);
  assign word_o = sum[WORD_BITS-1:0];

  always_ff @(posedge clk_i) begin
    if (rst_i || busy_o && !divides_q)
      accumulator_q <= rst_i || ends_q ? '0 : ends_column_q ? sum >> WORD_BITS : sum;
    if (busy_o && !corrects_q) is_negative_q <= word_o[WORD_BITS-1];
    if (busy_o && inspects_q) begin
      is_zero_q <= (begins_q || is_zero_q) && left == '0;
      is_p_q <= (begins_q || is_p_q) && left == table_word_i;
      if (begins_q) is_odd_q <= left[0];
    end
    if (CLEARS && rst_i) {is_negative_q, is_zero_q, is_p_q, is_odd_q} <= '0;
  end

  // The buffers of the result, of a held factor, and of the quotient. Only the first has a host.
  logic [3*WORD_BITS-1:0] words;
  logic [3*32-1:0] host_words;
  logic [2:0] takes;
  logic unused_host_words;

  assign takes = {to_quotient_q, SUMS && to_held_q, to_buffer_q};
  assign {quotient_word, held_word, buffer_word} = words;
  assign host_word_o = host_words[31:0];
  assign unused_host_words = ^host_words[3*32-1:32];

  genvar number;
  generate
    for (number = 0; number < 3; number = number + 1) begin : g_buffer
      localparam int Words = number == 2 ? ROUNDS : WORDS;

      isosim_serial_buffer #(
          .WORD_BITS(WORD_BITS),
          .WORDS(Words),
          .PLACE_BITS(PLACE_BITS),
          .BITS(number == 0 ? BUFFER_BITS : Words * WORD_BITS)
      ) u_buffer (
          .clk_i(clk_i),
          .clear_i(CLEARS && rst_i),
          .read_place_i(read_place_q),
          .word_o(words[number*WORD_BITS+:WORD_BITS]),
          .write_i(busy_o && takes[number]),
          .write_place_i(write_place_q),
          .word_i(word_o),
          .shift_i(number == 0 && shift_i),
          .host_word_i(host_word_i),
          .host_word_o(host_words[number*32+:32])
      );
    end
  endgenerate
endmodule
