// Turns an addition into a test. It stands around an adder, which then computes 0 + b. If a fails
// the test, the result is cleared on its way out, so a test takes the cycles of an addition.
// A register holds zero as 0 or as p. For the test of parity, a is at most p.
module isosim_tester #(
    parameter int WIDTH = 63,
    // Of the adder, from its operands to its result. It is at least 2.
    parameter int LATENCY = 2,
    parameter logic [WIDTH-1:0] MODULUS = 1
) (
    input  logic             clk_i,
    // With both low, the adder's operand and its result pass unchanged.
    input  logic             if_zero_i,
    input  logic             if_odd_i,
    input  logic [WIDTH-1:0] a_i,
    output logic [WIDTH-1:0] adder_a_o,
    input  logic [WIDTH-1:0] adder_result_i,
    output logic [WIDTH-1:0] result_o
);
  // The comparisons take two cycles: first each group of bits, and then all the groups.
  localparam int GroupBits = 16;
  localparam int Groups = (WIDTH + GroupBits - 1) / GroupBits;
  localparam int Bits = Groups * GroupBits;

  logic [Bits-1:0] a, modulus;
  logic [Groups-1:0] is_0_q, is_p_q;
  logic if_zero_q, if_odd_q, low_bit_q, is_zero, fails;
  logic [LATENCY-1:1] clears_q;

  assign a = Bits'(a_i);
  assign modulus = Bits'(MODULUS);
  assign is_zero = &is_0_q || &is_p_q;
  assign fails = if_zero_q && !is_zero || if_odd_q && (is_zero || !low_bit_q);

  always_ff @(posedge clk_i) begin
    for (int group = 0; group < Groups; group = group + 1) begin
      is_0_q[group] <= a[group*GroupBits+:GroupBits] == '0;
      is_p_q[group] <= a[group*GroupBits+:GroupBits] == modulus[group*GroupBits+:GroupBits];
    end
    {if_zero_q, if_odd_q, low_bit_q} <= {if_zero_i, if_odd_i, a_i[0]};
    clears_q <= (LATENCY - 1)'({clears_q, fails});
  end

  assign adder_a_o = if_zero_i || if_odd_i ? '0 : a_i;
  assign result_o  = clears_q[LATENCY-1] ? '0 : adder_result_i;
endmodule
