// Picks the terms of a Montgomery product, one in each step, by product scanning.
//
// Column k adds up every product of a word at place j with a word at place k - j. Its terms come in
// this order: the quotient times the reducer, the two factors, and the held factors. In a column
// that gives a word of the quotient, two more steps find that word and cancel the column's lowest.
// They are left out if the reducer is p + 1, as the lowest word is then the quotient's itself.
module isosim_serial_columns #(
    parameter int WORDS = 2,
    parameter int COLUMN_BITS = 3
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   step_i,
    input  logic [COLUMN_BITS-1:0] column_i,
    input  logic [COLUMN_BITS-1:0] words_i,
    input  logic [COLUMN_BITS-1:0] rounds_i,
    input  logic [      WORDS-1:0] used_words_i,
    input  logic                   is_square_i,
    input  logic                   is_sum_i,
    // The place j of this step's term, and its kind. An empty column has one step of no kind.
    output logic [COLUMN_BITS-1:0] place_o,
    output logic                   reduces_o,
    output logic                   multiplies_o,
    output logic                   multiplies_held_o,
    output logic                   divides_o,
    output logic                   doubles_o,
    output logic                   ends_column_o
);
  localparam int Terms = 3 * WORDS + 2;

  logic [Terms-1:0] terms, done_q, pending, term;
  logic [WORDS-1:0] places;

  always_comb begin
    for (int j = 0; j < WORDS; j++) begin
      logic [COLUMN_BITS:0] partner;
      logic is_pair;
      // Below 0, it wraps to a number that is larger than any count of words.
      partner = {1'b0, column_i} - (COLUMN_BITS + 1)'(j);
      is_pair = COLUMN_BITS'(j) < words_i && partner < {1'b0, words_i};
      terms[j] = j > 0 && used_words_i[j] && partner < {1'b0, rounds_i};
      // A square takes each pair of different words once, and doubles it.
      terms[WORDS+j] = is_pair && !(is_square_i && partner < (COLUMN_BITS + 1)'(j));
      terms[2*WORDS+j] = is_pair && is_sum_i;
    end
    terms[3*WORDS+:2] = {2{used_words_i[0] && column_i < rounds_i}};
  end

  assign pending = terms & ~done_q;
  assign term = pending & -pending;
  assign places = term[0+:WORDS] | term[WORDS+:WORDS] | term[2*WORDS+:WORDS];

  always_comb begin
    place_o = '0;
    for (int j = 0; j < WORDS; j++) place_o = place_o | {COLUMN_BITS{places[j]}} & COLUMN_BITS'(j);
  end

  assign reduces_o = |term[0+:WORDS] || term[Terms-1];
  assign multiplies_o = |term[WORDS+:WORDS];
  assign multiplies_held_o = |term[2*WORDS+:WORDS];
  assign divides_o = term[Terms-2];
  assign doubles_o = multiplies_o && is_square_i && place_o << 1 != column_i;
  assign ends_column_o = pending == term;

  always_ff @(posedge clk_i) begin
    if (rst_i || step_i) done_q <= rst_i || ends_column_o ? '0 : done_q | term;
  end
endmodule
