// The multiplier-accumulator. In each cycle it starts one pass of one lane.
//
//   Cycle      0      1     2     3         4 to 7      8 to 9       10
//   Holds      pass   RAM   word  operands  multiplier  accumulator  sum, which is written
//
// A pass that does not multiply goes from stage 3 straight to stage 8. So a sum comes 8 or 4 cycles
// after its words, just when the same lane's next words are there, and it can take their place.
module isosim_mac #(
    parameter int WORD_BITS = 64,
    parameter int WORDS = 2,
    parameter int ADDRESS_BITS = 8,
    parameter int LEFT_INDEX_BITS = 2,
    parameter int RIGHT_INDEX_BITS = 3,
    parameter int PLACE_BITS = 1,
    parameter int NARROW = 17,
    parameter int WIDE = 24,
    // busy_o falls so many cycles, from 0 to 2, before the cycle that follows the last write.
    parameter int LEAD_CYCLES = 0,
    // Whether the program has batches that test for zero or for parity.
    parameter bit TESTS = 0,
    parameter logic [WORDS*WORD_BITS-1:0] MODULUS = '1,  // loadable:
    // The words that right_index_i reaches above the register's own.
    parameter int CONSTANT_WORDS = 1,
    parameter logic [CONSTANT_WORDS*WORD_BITS-1:0] CONSTANTS = '0
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    input  logic                        load_i,
    output logic                        busy_o,
    // The lane
    input  logic                        issuing_i,
    input  logic [                 2:0] lane_i,
    input  logic [    ADDRESS_BITS-1:0] result_i,
    input  logic                        enabled_i,
    input  logic                        subtract_i,
    // The pass's words. The left one may be the low word of the lane's last sum instead.
    input  logic [ LEFT_INDEX_BITS-1:0] left_index_i,
    input  logic                        left_signed_i,
    input  logic                        forwards_i,
    input  logic [RIGHT_INDEX_BITS-1:0] right_index_i,
    input  logic                        right_signed_i,
    // It takes their product, or twice that. Or it adds them, and then the right word may be
    // subtracted unless the lane's condition holds, or be left out unless it does.
    input  logic                        multiplies_i,
    input  logic                        doubles_i,
    input  logic                        towards_zero_i,
    input  logic                        conditional_i,
    input  logic                        tests_i,
    // Whether the accumulator counts as zero, takes the sum, and takes it without its low word.
    input  logic                        fresh_i,
    input  logic                        accumulates_i,
    input  logic                        shifts_i,
    // Whether that low word is written, to which word of the result, and whether the batch ends.
    input  logic                        writes_i,
    input  logic [      PLACE_BITS-1:0] place_i,
    input  logic                        last_i,
    // loadable: input  logic [ WORDS*WORD_BITS-1:0] modulus_i,
    // The MAC RAM's two registers, in stage 1.
    input  logic [ WORDS*WORD_BITS-1:0] left_i,
    input  logic [ WORDS*WORD_BITS-1:0] right_i,
    // Its write port. completes_o says that this write is the last of its register.
    output logic                        write_o,
    output logic                        write_top_o,
    output logic                        completes_o,
    output logic [    ADDRESS_BITS-1:0] write_address_o,
    output logic [      PLACE_BITS-1:0] place_o,
    output logic [       WORD_BITS-1:0] low_o,
    output logic [       WORD_BITS-1:0] high_o
);
  // A column of the product has up to 2 WORDS terms. The carry from below and the sign come on top.
  localparam int SumBits = 2 * WORD_BITS + $clog2(2 * WORDS) + 2;

  // What goes along with a pass. Synthesis drops each field after the stage that uses it.
  typedef struct packed {
    logic [2:0] lane;
    logic [ADDRESS_BITS-1:0] result;
    logic [PLACE_BITS-1:0] place;
    logic subtract, left_signed, forwards, right_signed, multiplies, doubles;
    logic towards_zero, conditional, tests, fresh, accumulates, shifts, writes, last;
  } pass_t;

  pass_t pass1_q, pass2_q, pass3_q, pass4_q, pass5_q, pass6_q, pass7_q, pass8_q, pass9_q, pass10_q;
  pass_t adding;
  logic [10:1] filled_q;
  logic unused_fields;
  // gated: logic multiplying;
  // gated: assign multiplying = filled_q[3] && pass3_q.multiplies || |filled_q[6:4];

  assign adding = filled_q[7] ? pass7_q : pass3_q;
  assign unused_fields = ^pass10_q;

  always_ff @(posedge clk_i) begin
    pass1_q <= {
      {lane_i, result_i, place_i},
      {subtract_i, left_signed_i, forwards_i, right_signed_i, multiplies_i, doubles_i},
      {towards_zero_i, conditional_i, tests_i, fresh_i, accumulates_i, shifts_i},
      {writes_i && enabled_i, last_i}
    };
    {pass2_q, pass3_q} <= {pass1_q, pass2_q};
    // clocked while multiplying  // loadable: // clocked while rst_i || multiplying
    {pass4_q, pass5_q, pass6_q, pass7_q} <= {pass3_q, pass4_q, pass5_q, pass6_q};
    {pass8_q, pass9_q, pass10_q} <= {adding, pass8_q, pass9_q};

    filled_q <= {filled_q[9:1], issuing_i};
    filled_q[4] <= filled_q[3] && pass3_q.multiplies;
    filled_q[8] <= filled_q[7] || filled_q[3] && !pass3_q.multiplies;
    busy_o <= load_i || issuing_i || |filled_q[9-LEAD_CYCLES:1];
    if (rst_i) {filled_q, busy_o} <= '0;
  end

  // Stages 1 to 3: one word of each register, or a constant in its place

  logic [(WORDS+1)*WORD_BITS-1:0] left_words;
  logic [(WORDS+CONSTANT_WORDS)*WORD_BITS-1:0] right_words;
  logic [LEFT_INDEX_BITS-1:0] left_index_q;
  logic [RIGHT_INDEX_BITS-1:0] right_index_q;
  logic [WORD_BITS-1:0] left_word_q, right_word_q;
  logic [WORD_BITS:0] a_q, b_q;

  assign left_words  = {{WORD_BITS{1'b0}}, left_i};
  assign right_words = {CONSTANTS, right_i};

  always_ff @(posedge clk_i) begin
    {left_index_q, right_index_q} <= {left_index_i, right_index_i};
    // clocked while filled_q[1]  // loadable: // clocked while rst_i || filled_q[1]
    left_word_q <= left_words[left_index_q*WORD_BITS+:WORD_BITS];
    // clocked while filled_q[1]  // loadable: // clocked while rst_i || filled_q[1]
    right_word_q <= right_words[right_index_q*WORD_BITS+:WORD_BITS];
    // clocked while filled_q[2]  // loadable: // clocked while rst_i || filled_q[2]
    a_q <= pass2_q.forwards ? {1'b0, low_o}
        : {pass2_q.left_signed && left_word_q[WORD_BITS-1], left_word_q};
    // clocked while filled_q[2]  // loadable: // clocked while rst_i || filled_q[2]
    b_q <= {pass2_q.right_signed && right_word_q[WORD_BITS-1], right_word_q};
  end

  // A lane's condition is found at a sweep's first word, and kept for the others. It is the sign
  // that the last sweep left, or the outcome of a test.

  logic [3:0] conditions_q;
  logic [1:0] adding_lane;
  logic condition, test_holds, negates_q, drops_q;

  assign adding_lane = 2'(pass2_q.lane);
  assign condition = !pass2_q.fresh ? conditions_q[adding_lane]
      : TESTS && pass2_q.tests ? test_holds : low_o[WORD_BITS-1];

  always_ff @(posedge clk_i) begin
    conditions_q[adding_lane] <= condition;
    negates_q <= pass2_q.towards_zero ? !condition : pass2_q.subtract && !pass2_q.conditional;
    drops_q <= pass2_q.conditional && !condition;
  end

  generate
    if (TESTS) begin : g_tests
      logic is_zero_q, is_modulus_q, is_odd_q;

      always_ff @(posedge clk_i)
        {is_zero_q, is_modulus_q, is_odd_q} <= {left_i == '0, left_i == MODULUS, left_i[0]};  // loadable: {is_zero_q, is_modulus_q, is_odd_q} <= {left_i == '0, left_i == modulus_i, left_i[0]};

      assign test_holds = pass2_q.subtract ? is_odd_q && !is_modulus_q : is_zero_q || is_modulus_q;
    end else begin : g_no_tests
      logic unused_modulus;

      assign unused_modulus = ^MODULUS;  // loadable: assign unused_modulus = ^modulus_i;
      assign test_holds = 1'b0;
    end
  endgenerate

  // Stages 4 to 10: the product, or the two words themselves, go into the accumulator

  logic [SumBits-1:0] product_x, product_y, x, y, sum;
  logic [WORD_BITS-1:0] addend;

  // clocked while multiplying  // loadable: // clocked while rst_i || multiplying
  isosim_mac_multiplier #(
      .WORD_BITS(WORD_BITS),
      .PRODUCT_BITS(SumBits),
      .NARROW(NARROW),
      .WIDE(WIDE)
  ) u_multiplier (
      .clk_i(clk_i),
      .a_i  (a_q),
      .b_i  (b_q),
      .x_o  (product_x),
      .y_o  (product_y)
  );

  assign addend = drops_q ? '0 : b_q[WORD_BITS-1:0] ^ {WORD_BITS{negates_q}};
  assign x = filled_q[7] ? product_x << pass7_q.doubles : SumBits'(a_q[WORD_BITS-1:0]);
  assign y = filled_q[7] ? product_y << pass7_q.doubles : SumBits'(addend);

  // clocked while filled_q[3] && !pass3_q.multiplies || |filled_q[10:7]  // loadable: // clocked while rst_i || filled_q[3] && !pass3_q.multiplies || |filled_q[10:7]
  isosim_mac_accumulator #(
      .WORD_BITS(WORD_BITS),
      .WIDTH(SumBits)
  ) u_accumulator (
      .clk_i(clk_i),
      .lane_i(adding.lane),
      .fresh_i(adding.fresh),
      .x_i(x),
      .y_i(y),
      .carry_i(!filled_q[7] && negates_q && pass3_q.fresh),
      .sum_o(sum),
      // loadable: // In a reset, each lane in turn gets a first pass of zeros, and so forgets its sum.
      .store_i(filled_q[10] && pass10_q.accumulates),  // loadable: .store_i(filled_q[10] && pass10_q.accumulates || rst_i),
      .store_lane_i(pass10_q.lane),
      .shift_i(pass10_q.shifts)
  );

  logic unused_guard_bits;

  assign {high_o, low_o} = sum[2*WORD_BITS-1:0];
  assign unused_guard_bits = ^sum[SumBits-1:2*WORD_BITS];
  assign write_o = filled_q[10] && pass10_q.writes;
  assign write_top_o = WORDS > 1 && pass10_q.multiplies && pass10_q.last;
  assign completes_o = write_o && pass10_q.last;
  assign write_address_o = pass10_q.result;
  assign place_o = pass10_q.place;
endmodule
