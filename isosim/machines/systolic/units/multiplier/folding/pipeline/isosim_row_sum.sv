// The sum of ROWS numbers modulo 2^WIDTH, in CYCLES cycles. No carry crosses the whole width: each
// segment has its own tree of additions. The sum is words_o + carries_o, where carries_o is zero
// but for CARRY bits at the bottom of each segment.
//
// An accumulator adds its last total too, shifted down by SHIFT.
module isosim_row_sum #(
    parameter int WIDTH = 40,
    parameter int ROWS = 4,
    // These rows count as negative. Each has an odd number, and is taken from the row before it.
    parameter logic [ROWS-1:0] SUBTRACTED = '0,
    // The bits of the lowest segment, and those of each other one.
    parameter int FIRST = 16,
    parameter int SEGMENT = 16,
    parameter int CARRY = 3,
    parameter int CYCLES = 1,
    parameter bit ACCUMULATES = 0,
    parameter int SHIFT = 0,
    // 0 lets synthesis make a compressor tree of each cycle's additions.
    parameter bit CARRY_CHAINS = 1
) (
    input  logic                  clk_i,
    // gated: // Bit t is high t cycles after rows came. An accumulator needs the last one for its reset too.
    // gated: input  logic [    CYCLES-1:0] ages_i,
    input  logic [ROWS*WIDTH-1:0] rows_i,
    // verilator lint_off UNUSEDSIGNAL
    // For an accumulator, in a sum's last cycle: this is a sum, and the next is to be added to it.
    input  logic                  valid_i,
    input  logic                  continues_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic [     WIDTH-1:0] words_o,
    output logic [     WIDTH-1:0] carries_o
);
  localparam int Segments = WIDTH > FIRST ? 1 + (WIDTH - FIRST + SEGMENT - 1) / SEGMENT : 1;
  // The accumulator's addition is the last level. Levels that no row needs are only registers.
  localparam int Needed = $clog2(ROWS) + (ACCUMULATES ? 1 : 0);
  localparam int Levels = Needed < CYCLES ? CYCLES : Needed;

  // The cycles that have ended by a level. The first has the fewest, as its rows come from afar.
  function automatic int ended(input int level);
    ended = ((level + 1) * CYCLES - 1) / Levels;
  endfunction

  function automatic int nodes(input int level);
    nodes = (ROWS + (1 << level) - 1) >> level;
  endfunction

  // What an accumulator has kept, in the same two rows as its total.
  // verilator lint_off UNUSEDSIGNAL
  logic [WIDTH-1:0] kept_words, kept_carries, back_words, back_carries;
  wire [CARRY-1:0] carry[0:Segments], kept_carry[0:Segments];
  // verilator lint_on UNUSEDSIGNAL

  assign back_words = kept_words >> SHIFT;
  assign back_carries = kept_carries >> SHIFT;
  assign carry[0] = '0;
  assign kept_carry[0] = '0;

  genvar segment, level, node;
  generate
    for (segment = 0; segment < Segments; segment = segment + 1) begin : g_segment
      localparam int Low = segment == 0 ? 0 : FIRST + (segment - 1) * SEGMENT;
      localparam int High = segment == Segments - 1 ? WIDTH : FIRST + segment * SEGMENT;
      localparam int Bits = High - Low;
      localparam int SumBits = Bits + CARRY;
      logic [SumBits-1:0] kept;

      for (level = 0; level <= Levels; level = level + 1) begin : g_level
        for (node = 0; node < nodes(level); node = node + 1) begin : g_node
          logic [SumBits-1:0] sum, value;

          if (level == 0) begin : g_row
            assign sum = SumBits'(rows_i[node*WIDTH+Low+:Bits]);
          end else if (ACCUMULATES && level == Levels) begin : g_total
            logic [SumBits-1:0] back;
            logic unused_bit;

            if (SHIFT == 0) begin : g_in_place
              assign back = kept;
            end else begin : g_shifted
              assign back = SumBits'(back_words[Low+:Bits]) + SumBits'(back_carries[Low+:Bits]);
            end
            // The spare low bit keeps Yosys from merging additions into a compressor tree.
            assign {sum, unused_bit} = {g_level[level-1].g_node[0].value, 1'b0} + {back, 1'b0};
          end else if (2 * node + 1 == nodes(level - 1)) begin : g_odd_one
            assign sum = g_level[level-1].g_node[2*node].value;
          end else begin : g_pair
            // verilator lint_off UNUSEDSIGNAL
            logic [SumBits-1:0] left, right;
            // verilator lint_on UNUSEDSIGNAL

            assign left  = g_level[level-1].g_node[2*node].value;
            assign right = g_level[level-1].g_node[2*node+1].value;
            if (level == 1 && SUBTRACTED[(2*node+1)%ROWS]) begin : g_difference
              // Each segment borrows 1 from the next, needed or not, so none goes below zero.
              logic [Bits:0] difference;
              logic unused_bit;

              assign {difference, unused_bit} = {1'b1, left[Bits-1:0], 1'b0}
                  - {1'b0, right[Bits-1:0], segment > 0};
              assign sum = SumBits'(difference);
            end else if (CARRY_CHAINS) begin : g_chain
              logic unused_bit;

              assign {sum, unused_bit} = {left, 1'b0} + {right, 1'b0};
            end else begin : g_plain
              assign sum = left + right;
            end
          end

          if (level > 0 && ended(level) > ended(level - 1)) begin : g_register
            // clocked while ages_i[ended(level)-1]
            always_ff @(posedge clk_i) value <= sum;
          end else begin : g_wire
            assign value = sum;
          end
        end
      end

      if (ACCUMULATES) begin : g_kept
        // A second register for the total, which its reset clears. Gates would cost a LUT a bit.
        // clocked while ages_i[CYCLES-1]
        always_ff @(posedge clk_i) begin
          if (!continues_i) kept <= '0;
          else if (valid_i) kept <= g_level[Levels].g_node[0].sum;
        end
      end else begin : g_nothing_kept
        assign kept = '0;
      end

      assign {carry[segment+1], words_o[Low+:Bits]} = g_level[Levels].g_node[0].value;
      assign carries_o[Low+:Bits] = Bits'(carry[segment]);
      assign {kept_carry[segment+1], kept_words[Low+:Bits]} = kept;
      assign kept_carries[Low+:Bits] = Bits'(kept_carry[segment]);
    end
  endgenerate
endmodule
