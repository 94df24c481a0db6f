// A systolic Montgomery multiplier with an even and an odd lane.
//
// After a start in cycle s, element j computes round i in cycle s + 2 + 2i + j. Word j of the
// product shows from cycle s + 4 + 2 * WORDS + j, until the lane's next product replaces it.
module isosim_array #(
    parameter int RADIX = 16,
    parameter int WORDS = 4,
    // The lowest word of p, and -1 / p modulo 2^RADIX. If that is 1, the quotient needs no product.
    parameter logic [RADIX-1:0] LOW_WORD = '1,
    parameter logic [RADIX-1:0] INVERSE = 1,
    // The other words: of p + 1 in that case, and else of p.
    parameter logic [RADIX*WORDS-1:0] REDUCER = 0,
    parameter bit DROP_ZERO_WORDS = 0,
    // isosim_element describes these.
    parameter int TILE_DIGIT = 17,
    parameter int TILE_OPERAND = 24,
    parameter bit HOLD_PRODUCTS = 0,
    parameter bit CARRY_CHAINS = 0
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    // The odd lane starts only in odd cycles, and the even lane in even ones.
    input  logic                   odd_cycle_i,
    input  logic [            1:0] start_i,
    input  logic [RADIX*WORDS-1:0] a_i,
    input  logic [RADIX*WORDS-1:0] b_i,
    output logic [RADIX*WORDS-1:0] even_product_o,
    output logic [RADIX*WORDS-1:0] odd_product_o
);
  wire [1:0] lane_first, lane_last;
  wire [RADIX-1:0] lane_digit[0:1];
  wire [RADIX*WORDS-1:0] lane_b[0:1];

  genvar lane, word;
  generate
    for (lane = 0; lane < 2; lane = lane + 1) begin : g_lane
      isosim_lane #(
          .RADIX(RADIX),
          .WORDS(WORDS)
      ) u_lane (
          .clk_i(clk_i),
          .rst_i(rst_i),
          .start_i(start_i[lane]),
          .turn_i(odd_cycle_i == (lane == 0)),
          .a_i(a_i),
          .b_i(b_i),
          .first_o(lane_first[lane]),
          .last_o(lane_last[lane]),
          .digit_o(lane_digit[lane]),
          .b_o(lane_b[lane])
      );
    end
  endgenerate

  // Entry j of each chain enters element j.
  wire first[0:WORDS];
  wire [RADIX-1:0] digit[0:WORDS];
  wire [RADIX-1:0] quotient[0:WORDS];
  wire [RADIX:0] carry[0:WORDS];
  wire [RADIX-1:0] sum[0:WORDS];
  // Bit j is about the round that element j computes in this cycle.
  logic [WORDS:0] last_q, odd_q;
  logic [WORDS-1:0] entering_odd;
  logic [RADIX-1:0] top_sum_q;
  // gated: // Whether each lane has rounds left, and whether each element has one in or before it.
  // gated: logic [1:0] running_q;
  // gated: logic [WORDS:1] busy_q;
  // gated: logic [WORDS:0] busy;

  assign entering_odd = WORDS'({odd_q, !odd_cycle_i});
  assign first[0] = |lane_first;
  assign digit[0] = odd_cycle_i ? lane_digit[0] : lane_digit[1];
  assign sum[WORDS] = top_sum_q;
  // gated: assign busy = {busy_q, |running_q || last_q[0]};

  generate
    if (INVERSE == 1 && &LOW_WORD) begin : g_friendly
      assign quotient[0] = first[0] ? '0 : sum[0];
      assign carry[0] = '0;
    end else begin : g_general
      // clocked while busy[0]
      isosim_quotient #(
          .RADIX(RADIX),
          .TILE_DIGIT(TILE_DIGIT),
          .TILE_OPERAND(TILE_OPERAND),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_quotient (
          .clk_i(clk_i),
          .sum_i(first[0] ? '0 : sum[0]),
          .inverse_i(INVERSE),
          .modulus_i(LOW_WORD),
          .quotient_o(quotient[0]),
          .carry_o(carry[0])
      );
    end
  endgenerate

  always_ff @(posedge clk_i) begin
    last_q <= rst_i ? '0 : {last_q[WORDS-1:0], |lane_last};
    odd_q <= {odd_q[WORDS-1:0], !odd_cycle_i};
    // gated: running_q <= rst_i ? '0 : running_q & ~lane_last | start_i;
    // gated: busy_q <= busy[WORDS-1:0];
    // clocked while busy[WORDS]
    top_sum_q <= carry[WORDS][RADIX-1:0];
  end

  generate
    for (word = 0; word < WORDS; word = word + 1) begin : g_word
      localparam int Low = word * RADIX;
      localparam logic [RADIX-1:0] Reducer = REDUCER[Low+:RADIX];

      // clocked while busy[word]
      isosim_element #(
          .RADIX(RADIX),
          .REDUCES(Reducer != 0 || !DROP_ZERO_WORDS),
          .TILE_DIGIT(TILE_DIGIT),
          .TILE_OPERAND(TILE_OPERAND),
          .HOLD_PRODUCTS(HOLD_PRODUCTS),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_element (
          .clk_i(clk_i),
          .first_i(first[word]),
          .digit_i(digit[word]),
          .quotient_i(quotient[word]),
          .staged_b_i(entering_odd[word] ? lane_b[1][Low+:RADIX] : lane_b[0][Low+:RADIX]),
          .first_o(first[word+1]),
          .digit_o(digit[word+1]),
          .quotient_o(quotient[word+1]),
          .reducer_i(Reducer),
          .sum_above_i(sum[word+1]),
          .carry_i(carry[word]),
          .sum_o(sum[word]),
          .carry_o(carry[word+1])
      );

      always_ff @(posedge clk_i) begin
        if (last_q[word+1] && odd_q[word+1]) odd_product_o[Low+:RADIX] <= sum[word];
        if (last_q[word+1] && !odd_q[word+1]) even_product_o[Low+:RADIX] <= sum[word];
      end
    end
  endgenerate
endmodule
