// Walks the strategy ROM. Each step calls one routine of the program ROM a number of times.
//
// Both ROMs are pipelines of two words, which move only when they are enabled. So the present step
// and the present instruction stay at their outputs, and this module keeps no copy of either.
module isosim_serial_sequencer #(
    parameter int STEP_BITS = 4,
    parameter int PC_BITS = 4,
    parameter int REPEAT_BITS = 4,
    parameter int INDEX_BITS = 4
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   start_i,
    input  logic [  STEP_BITS-1:0] first_step_i,
    output logic                   busy_o,
    // The strategy ROM, and the fields of its word.
    output logic                   step_enable_o,
    output logic [  STEP_BITS-1:0] step_address_o,
    input  logic [    PC_BITS-1:0] entry_i,
    input  logic [REPEAT_BITS-1:0] repeat_i,
    input  logic [ INDEX_BITS-1:0] index_i,
    input  logic                   key_up_i,
    input  logic                   key_down_i,
    input  logic                   last_i,
    input  logic                   jumps_i,
    input  logic [  STEP_BITS-1:0] target_i,
    input  logic                   flag_i,
    // The program ROM, whose word is an instruction while running_o is high.
    output logic                   word_enable_o,
    output logic [    PC_BITS-1:0] word_address_o,
    output logic                   running_o,
    input  logic                   finishes_i,
    input  logic                   returns_i,
    // The call's slot of the queue, or the number of its digit in the key.
    output logic [ INDEX_BITS-1:0] index_o
);
  localparam logic [2:0]
      Idle = 3'd0, Fetch = 3'd1, Step = 3'd2, Call = 3'd3, Run = 3'd4, Jump = 3'd5;

  logic [2:0] state_q;
  logic [STEP_BITS-1:0] next_step_q;
  logic [PC_BITS-1:0] next_word_q;
  logic [REPEAT_BITS-1:0] calls_q;
  logic calls_again, enters;

  assign busy_o = state_q != Idle;
  assign running_o = state_q == Run;
  assign calls_again = calls_q != repeat_i;
  assign enters = state_q == Step || returns_i;
  assign step_enable_o = start_i || state_q == Fetch || state_q == Jump && flag_i
      || returns_i && !calls_again && !jumps_i;
  assign step_address_o = state_q == Idle ? first_step_i : state_q == Jump ? target_i : next_step_q;
  assign word_enable_o = enters || state_q == Call || running_o && finishes_i;
  assign word_address_o = enters ? entry_i : next_word_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) state_q <= Idle;
    else if (start_i || state_q == Jump) state_q <= Fetch;
    else if (returns_i) state_q <= calls_again ? Call : last_i ? Idle : jumps_i ? Jump : Step;
    else if (busy_o && !running_o) state_q <= state_q + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (step_enable_o) next_step_q <= step_address_o + 1'b1;
    if (word_enable_o) next_word_q <= word_address_o + 1'b1;
    if (enters) begin
      calls_q <= (returns_i ? calls_q : '0) + 1'b1;
      index_o <= returns_i ? index_o + (key_down_i ? '1 : INDEX_BITS'(key_up_i)) : index_i;
    end
  end
endmodule
