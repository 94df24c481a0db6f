// One lane's operands: it holds B, and hands out A a digit every second cycle.
module isosim_lane #(
    parameter int RADIX = 16,
    parameter int WORDS = 4
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   start_i,
    // High in the cycle after a start, and in every second cycle from there.
    input  logic                   turn_i,
    input  logic [RADIX*WORDS-1:0] a_i,
    input  logic [RADIX*WORDS-1:0] b_i,
    output logic                   first_o,
    output logic                   last_o,
    output logic [      RADIX-1:0] digit_o,
    output logic [RADIX*WORDS-1:0] b_o
);
  // There are WORDS + 1 rounds. The last has the digit 0, and only reduces.
  localparam int RoundBits = $clog2(WORDS + 2);

  logic [RADIX*WORDS-1:0] a_q;
  logic [RoundBits-1:0] rounds_left_q;

  always_ff @(posedge clk_i) begin
    first_o <= start_i;
    if (start_i) begin
      a_q <= a_i;
      b_o <= b_i;
      rounds_left_q <= RoundBits'(WORDS + 1);
    end else if (turn_i && rounds_left_q != 0) begin
      a_q <= a_q >> RADIX;
      rounds_left_q <= rounds_left_q - 1'b1;
    end
    if (rst_i) rounds_left_q <= '0;
  end

  assign last_o = turn_i && rounds_left_q == 1;
  assign digit_o = a_q[RADIX-1:0];
endmodule
