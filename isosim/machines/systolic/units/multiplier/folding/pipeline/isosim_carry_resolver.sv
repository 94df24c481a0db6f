// words_i + carries_i modulo 2^WIDTH, for the two rows of an isosim_row_sum, in 1 or 2 cycles.
//
// A block reaches from one of the sum's carries to the next. It passes a further carry on only if
// nearly all its bits are ones, and that is quick to look ahead for.
module isosim_carry_resolver #(
    parameter int WIDTH = 60,
    // As for isosim_row_sum.
    parameter int FIRST = 16,
    parameter int SEGMENT = 16,
    parameter int CARRY = 3,
    // So many digits have left an accumulator, and lie below its own segments.
    parameter int DIGITS = 0,
    parameter int DIGIT = 0,
    // With 2, the look ahead has a cycle of its own.
    parameter int CYCLES = 1
) (
    input  logic             clk_i,
    input  logic [WIDTH-1:0] words_i,
    input  logic [WIDTH-1:0] carries_i,
    output logic [WIDTH-1:0] sum_o
);
  localparam int PieceBits = 32;
  localparam int PerDigit = DIGIT > FIRST ? (DIGIT - FIRST + SEGMENT - 1) / SEGMENT : 0;
  localparam int InDigits = DIGITS * PerDigit;
  localparam int Above = DIGITS * DIGIT + FIRST;
  localparam int Blocks = 1 + InDigits + (WIDTH > Above ? (WIDTH - Above - 1) / SEGMENT + 1 : 0);

  // The lowest bit of a block. Block 0 has no carry to take.
  function automatic int low(input int block);
    if (block == 0) low = 0;
    else if (block == Blocks) low = WIDTH;
    else if (block > InDigits) low = Above + (block - InDigits - 1) * SEGMENT;
    else low = (block - 1) / PerDigit * DIGIT + FIRST + (block - 1) % PerDigit * SEGMENT;
  endfunction

  // Whether a carry enters each block from the one below: for sure, or if one enters that.
  logic [Blocks-1:0] generated, propagated, entering_d;
  logic [Blocks:0] sure, possible;
  logic unused_carry;
  // verilator lint_off UNUSEDSIGNAL
  logic [Blocks-1:0] entering;
  logic [WIDTH-1:0] carries;
  // verilator lint_on UNUSEDSIGNAL
  logic [WIDTH-1:0] words, sum;

  // These two numbers make and pass on carries just as the blocks do, so their sum looks ahead on
  // an FPGA's carry chain. ABC would map a tree of gates to a slow ripple of LUTs.
  assign sure = {1'b0, generated};
  assign possible = {1'b0, generated | propagated};
  assign {entering_d, unused_carry} = (sure + possible) ^ sure ^ possible;

  isosim_optional_register #(
      .WIDTH  (Blocks + 2 * WIDTH),
      .PRESENT(CYCLES > 1)
  ) u_looked_ahead (
      .clk_i  (clk_i),
      .value_i({entering_d, words_i, carries_i}),
      .value_o({entering, words, carries})
  );

  // Nothing enters the two lowest blocks, and the lowest is exact already.
  localparam int Lowest = Blocks < 2 ? Blocks : 2;
  localparam int Exact = low(1);

  assign {generated[Lowest-1:0], propagated[Lowest-1:0]} = '0;
  assign sum[Exact-1:0] = words[Exact-1:0];

  genvar block, piece;
  generate
    for (block = 1; block < Blocks; block = block + 1) begin : g_block
      localparam int Low = low(block);
      localparam int Bits = low(block + 1) - Low;
      localparam int Bottom = Bits < CARRY ? Bits : CARRY;
      // A carry that is looked ahead for in the same cycle comes late, and gets short chains.
      localparam int Pieces = CYCLES == 1 && block > 1 ? (Bits + PieceBits - 1) / PieceBits : 1;
      // verilator lint_off UNUSEDSIGNAL
      logic [Bottom:0] bottom;
      logic overflows, is_full;
      // Bit n: whether all bits above the bottom are ones, up to piece n.
      wire [Pieces:0] are_ones  /*verilator split_var*/;
      // verilator lint_on UNUSEDSIGNAL

      assign bottom = {1'b0, words_i[Low+:Bottom]} + {1'b0, carries_i[Low+:Bottom]};
      assign {overflows, is_full} = {bottom[Bottom], &bottom[Bottom-1:0]};
      assign are_ones[0] = 1'b1;
      if (block < Blocks - 1) begin : g_passes_on
        assign generated[block+1]  = are_ones[Pieces] && overflows;
        assign propagated[block+1] = are_ones[Pieces] && is_full;
      end

      for (piece = 0; piece < Pieces; piece = piece + 1) begin : g_piece
        localparam int From = Low + piece * Bits / Pieces;
        localparam int To = Low + (piece + 1) * Bits / Pieces;
        localparam logic [To-From-1:0] Ones = {(To - From) {1'b1}};
        localparam logic [To-From-1:0] InBottom = piece == 0 ? ~(Ones << Bottom) : '0;
        logic carry, unused_bit;

        assign are_ones[piece+1] = are_ones[piece] && &(words_i[To-1:From] | InBottom);
        assign carry = piece == 0 ? entering[block]
            : are_ones[piece] && (overflows || is_full && entering[block]);
        assign {sum[To-1:From], unused_bit} = {words[To-1:From], 1'b1}
            + {carries[To-1:From], carry};
      end
    end
  endgenerate

  always_ff @(posedge clk_i) sum_o <= sum;
endmodule
