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
  // verilator lint_off UNUSEDSIGNAL
  logic [Blocks-1:0] passing, entering;
  logic [WIDTH-1:0] carries;
  // verilator lint_on UNUSEDSIGNAL
  logic [WIDTH-1:0] words, sum;

  always_comb begin
    entering_d = generated;
    passing = propagated;
    for (int distance = 1; distance < Blocks; distance = 2 * distance) begin
      entering_d = entering_d | passing & entering_d << distance;
      passing = passing & passing << distance;
    end
  end

  isosim_optional_register #(
      .WIDTH  (Blocks + 2 * WIDTH),
      .PRESENT(CYCLES > 1)
  ) u_looked_ahead (
      .clk_i  (clk_i),
      .value_i({entering_d, words_i, carries_i}),
      .value_o({entering, words, carries})
  );

  genvar block;
  generate
    for (block = 0; block < Blocks; block = block + 1) begin : g_block
      localparam int Low = low(block);
      localparam int Bits = low(block + 1) - Low;

      if (block < 2) begin : g_nothing_enters
        assign {generated[block], propagated[block]} = '0;
      end else begin : g_look_ahead
        localparam int Below = low(block - 1);
        logic [CARRY:0] bottom;
        logic rest_is_ones;

        assign bottom = {1'b0, words_i[Below+:CARRY]} + {1'b0, carries_i[Below+:CARRY]};
        assign rest_is_ones = &words_i[Low-1:Below+CARRY];
        assign generated[block] = rest_is_ones && bottom[CARRY];
        assign propagated[block] = rest_is_ones && &bottom[CARRY-1:0];
      end

      if (block == 0) begin : g_exact
        assign sum[Low+:Bits] = words[Low+:Bits];
      end else begin : g_sum
        logic unused_bit;

        assign {sum[Low+:Bits], unused_bit} = {words[Low+:Bits], 1'b1}
            + {carries[Low+:Bits], entering[block]};
      end
    end
  endgenerate

  always_ff @(posedge clk_i) sum_o <= sum;
endmodule
