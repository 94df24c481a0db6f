// Runs one routine of the program ROM at a time, while the sequencer waits.
//
// The sequencer addresses a routine's first three words, and this module takes over when the first
// one arrives. A word has its turn once the MAC has done the batch before it. It then waits out its
// overhead, and acts.
//
// A call does not wait for its turn, so its jump hides behind the batch or the return before it.
// The compiler puts a call nowhere else.
module isosim_control_processor #(
    parameter int PC_BITS = 8,
    parameter int POINTER_BITS = 4,
    // The design keys. A call takes at least 6 cycles, and a load of the pointer at least 1.
    parameter int ISSUE_CYCLES = 2,
    parameter int CALL_CYCLES = 13,
    parameter int SELECT_CYCLES = 16
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    // The sequencer. running_i rises with a routine's first word.
    input  logic                    running_i,
    input  logic [     PC_BITS-1:0] entry_address_i,
    input  logic [POINTER_BITS-1:0] selector_i,
    output logic                    stall_o,
    // The program ROM, and what its word is. A word that is none of these is a return.
    output logic                    advancing_o,
    output logic [     PC_BITS-1:0] address_o,
    input  logic                    is_batch_i,
    input  logic                    multiplies_i,
    input  logic                    reduces_i,
    input  logic                    is_select_i,
    input  logic                    is_call_i,
    input  logic [     PC_BITS-1:0] offset_i,
    // The MAC. load_o says that the last cycle's word was a lane.
    input  logic                    mac_busy_i,
    output logic                    load_o,
    output logic [POINTER_BITS-1:0] pointer_o
);
  // A batch's first read comes two cycles after its word. If it may take fewer, the MAC reports the
  // end of the batch before it early.
  localparam int BatchWait = ISSUE_CYCLES > 2 ? ISSUE_CYCLES - 2 : 0;
  // The paper's reduction lasts as if it passed the multiplier's four stages, which ours bypasses.
  localparam int ReductionWait = BatchWait + 4;
  localparam int SelectWait = SELECT_CYCLES - 1;
  // A subroutine's return leaves time for two jumps: its own, and that of a call after it.
  localparam int JumpsCycles = 6;
  localparam int ReturnWait = CALL_CYCLES - JumpsCycles;
  // After a routine's return, the sequencer needs four cycles to bring the next routine's word.
  localparam int LeaveWait = CALL_CYCLES - 4;
  localparam int WaitBits = $clog2((ReductionWait | SelectWait | LeaveWait) + 1);

  logic running_q, active_q, called_q, selects_q;
  logic [PC_BITS-1:0] address_q, return_address_q;
  // Whether the two words on their way through the ROM are those that a jump has passed over.
  logic [1:0] skipped_q;
  logic [2:0] lanes_left_q, jump_cycles_q;
  logic [WaitBits-1:0] waited_q;

  logic active, streaming, has_word, has_turn, is_return;
  logic starts_batch, selects, calls, returns, leaves, acts;

  assign active = active_q || running_i && !running_q;
  assign streaming = lanes_left_q != '0;
  assign has_word = active && !skipped_q[0] && !streaming;
  assign has_turn = has_word && !mac_busy_i && jump_cycles_q == '0;
  assign is_return = !is_batch_i && !is_select_i && !is_call_i;

  assign starts_batch = has_turn && is_batch_i
      && (reduces_i ? waited_q == WaitBits'(ReductionWait) : waited_q == WaitBits'(BatchWait));
  assign selects = has_turn && is_select_i && waited_q == WaitBits'(SelectWait);
  assign calls = has_word && is_call_i;
  assign returns = has_turn && is_return && called_q && waited_q == WaitBits'(ReturnWait);
  assign leaves = has_turn && is_return && !called_q && waited_q == WaitBits'(LeaveWait);
  assign acts = starts_batch || selects || calls || returns || leaves;

  assign stall_o = active && !leaves;
  assign advancing_o = !has_word || acts;
  assign address_o = active_q ? address_q : entry_address_i;

  always_ff @(posedge clk_i) begin
    running_q <= running_i;
    active_q <= stall_o;
    called_q <= calls || called_q && !returns;
    skipped_q <= calls || returns ? 2'b11 : skipped_q >> 1;
    load_o <= starts_batch || streaming;
    if (starts_batch) lanes_left_q <= multiplies_i ? 3'd7 : 3'd3;
    else if (streaming) lanes_left_q <= lanes_left_q - 1'b1;
    if (returns) jump_cycles_q <= 3'(JumpsCycles - 1);
    else if (jump_cycles_q != '0) jump_cycles_q <= jump_cycles_q - 1'b1;
    if (rst_i) {running_q, active_q, called_q, skipped_q, load_o, lanes_left_q, jump_cycles_q} <= '0;
  end

  // The ROM's address is two words ahead of the word that acts.
  always_ff @(posedge clk_i) begin
    if (calls) address_q <= address_o - PC_BITS'(2) + offset_i;
    else if (returns) address_q <= return_address_q;
    else address_q <= advancing_o ? address_o + 1'b1 : address_o;
    if (calls) return_address_q <= address_o - 1'b1;
    waited_q <= has_turn && !acts ? waited_q + 1'b1 : '0;
    selects_q <= selects;
    // A lane without strides multiplies the pointer by zero, which must give zero from the start.
    if (rst_i) pointer_o <= '0;
    else if (selects_q) pointer_o <= selector_i;
  end
endmodule
