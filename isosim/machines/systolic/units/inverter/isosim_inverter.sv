// SCALE / x mod p, fully reduced, by STEPS of Bernstein and Yang's divsteps; 0 for x = 0 or p.
// The result shows from 3 * STEPS + 3 cycles after the start, whatever x is, until the next start.
// With a second adder it shows from 2 * STEPS + 4.
//
// It keeps d * x = f * SCALE and e * x = g * SCALE modulo p, with d and e between -p and p. One
// adder serves the three additions of a step. In the end g is 0, and f is 1 or -1 if x has an
// inverse.
module isosim_inverter #(
    // One more than p has.
    parameter int WIDTH = 63,
    parameter int STEPS = 185,
    // 1 gives g an adder of its own, so that a step starts while the last one still halves e.
    parameter bit SECOND_ADDER = 0,
    parameter int BLOCK_BITS = 64,
    parameter logic [WIDTH-1:0] MODULUS = 3,
    parameter logic [WIDTH-1:0] SCALE = 1
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             start_i,
    input  logic [WIDTH-1:0] value_i,
    output logic [WIDTH-1:0] inverse_o
);
  // Signed, for sums of less than 4p.
  localparam int Bits = WIDTH + 2;
  localparam int CountBits = $clog2(STEPS + 1);
  localparam int DeltaBits = CountBits + 2;
  localparam logic [2:0] Idle = 3'd0, StepG = 3'd1, StepE = 3'd2, HalveE = 3'd3;
  localparam logic [2:0] Sign = 3'd4, Reduce = 3'd5;

  logic [2:0] state_q;
  logic [CountBits-1:0] steps_left_q;
  logic [DeltaBits-1:0] minus_delta_q;
  logic [Bits-1:0] f_q, g_q, d_q, e_q, right, sum, g_sum;
  logic steps_g, shares_g, swap, swap_q, odd_q, add_f, add_d, add_p, subtract, unused_carry;

  assign steps_g = state_q == StepG || SECOND_ADDER && state_q == HalveE && steps_left_q != 0;
  assign shares_g = !SECOND_ADDER && steps_g;
  assign swap = minus_delta_q[DeltaBits-1] && g_q[0];
  assign add_f = shares_g && g_q[0];
  // f = p, where x has no inverse, is the only positive f with p's top bit.
  assign add_d = state_q == StepE && odd_q || state_q == Sign && (f_q[Bits-1] || !f_q[WIDTH-2]);
  assign add_p = state_q == HalveE && e_q[0] || state_q == Reduce && e_q[Bits-1];
  assign subtract = shares_g && swap || state_q == StepE && swap_q
      || state_q == HalveE && !e_q[Bits-1] || state_q == Sign && f_q[Bits-1];
  assign right = {Bits{add_f}} & f_q | {Bits{add_d}} & d_q | {Bits{add_p}} & Bits'(MODULUS);

  isosim_chunk_adder #(
      .WIDTH(Bits),
      .BLOCK_BITS(BLOCK_BITS)
  ) u_adder (
      .a_i(shares_g || state_q == Sign ? g_q : e_q),
      .b_i(right ^ {Bits{subtract}}),
      .carry_i(subtract),
      .sum_o(sum),
      .carry_o(unused_carry)
  );

  generate
    if (SECOND_ADDER) begin : g_own_adder
      logic unused_g_carry;

      isosim_chunk_adder #(
          .WIDTH(Bits),
          .BLOCK_BITS(BLOCK_BITS)
      ) u_g_adder (
          .a_i(g_q),
          .b_i(({Bits{g_q[0]}} & f_q) ^ {Bits{swap}}),
          .carry_i(swap),
          .sum_o(g_sum),
          .carry_o(unused_g_carry)
      );
    end else begin : g_shared_adder
      assign g_sum = sum;
    end
  endgenerate

  assign inverse_o = e_q[WIDTH-1:0];

  always_ff @(posedge clk_i) begin
    if (steps_g) begin
      g_q <= $signed(g_sum) >>> 1;
      if (swap) f_q <= g_q;
      minus_delta_q <= (swap ? -minus_delta_q : minus_delta_q) - 1'b1;
      swap_q <= swap;
      odd_q <= g_q[0];
      steps_left_q <= steps_left_q - 1'b1;
    end
    case (state_q)
      StepG: state_q <= StepE;
      StepE: begin
        e_q <= sum;
        if (swap_q) d_q <= e_q;
        state_q <= HalveE;
      end
      HalveE: begin
        e_q <= $signed(sum) >>> 1;
        state_q <= steps_left_q == 0 ? Sign : SECOND_ADDER ? StepE : StepG;
      end
      Sign, Reduce: begin
        e_q <= sum;
        state_q <= state_q == Sign ? Reduce : Idle;
      end
      default: state_q <= Idle;
    endcase
    if (start_i) begin
      f_q <= Bits'(MODULUS);
      g_q <= Bits'(value_i);
      d_q <= '0;
      e_q <= Bits'(SCALE);
      minus_delta_q <= '1;
      steps_left_q <= CountBits'(STEPS);
      state_q <= StepG;
    end
    if (rst_i) state_q <= Idle;
  end
endmodule
