// Walks the strategy ROM. Each step calls one routine of the program ROM a number of times.
// Taking a step costs one cycle, and so does each call.
//
// A word comes two cycles after its address, as block RAM is slow and lies all over the chip. So
// that this costs no cycle, no address depends on a word. A step says how long its routine is, the
// next step is read while this one runs, and a task's first step is a constant of the top level.
// Only a stall acts backwards: it freezes this module and the program ROM together.
//
// A step that may jump costs five more cycles, whether it jumps or not. Its routine's last word
// acts in the second of them, the third looks at the flag, and the strategy ROM takes the rest.
module isosim_sequencer #(
    parameter int STEP_BITS = 4,
    parameter int PC_BITS = 4,
    parameter int LENGTH_BITS = 4,
    parameter int REPEAT_BITS = 4,
    parameter int INDEX_BITS = 4,
    parameter int STALL_BITS = 4,
    // With 1, a stall has no count: it ends in the cycle after stall_i falls.
    parameter bit OPEN_STALLS = 0,
    // With 0, no step jumps, and the logic for it is not built.
    parameter bit JUMPS = 0,
    parameter int KEY_BITS = 16
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   start_i,
    input  logic [  STEP_BITS-1:0] first_step_i,
    input  logic [   KEY_BITS-1:0] key_i,
    // High from the cycle after the start to that in which the task's last word acts.
    output logic                   busy_o,
    // The fields of the next step: while idle_o is high those of step first_step_i, and otherwise
    // those of the strategy ROM's word.
    output logic                   idle_o,
    output logic [  STEP_BITS-1:0] step_address_o,
    input  logic [    PC_BITS-1:0] entry_i,
    input  logic [LENGTH_BITS-1:0] length_i,
    input  logic [REPEAT_BITS-1:0] repeat_i,
    input  logic [ INDEX_BITS-1:0] index_i,
    input  logic                   key_up_i,
    input  logic                   key_down_i,
    input  logic                   last_i,
    input  logic                   jumps_i,
    input  logic [  STEP_BITS-1:0] target_i,
    // Whether the flag register holds 1, from the cycle after the word that writes it acts.
    input  logic                   flag_i,
    // The program ROM, and the fields of its word. A stall lasts at least two cycles.
    output logic                   advancing_o,
    output logic [    PC_BITS-1:0] word_address_o,
    input  logic                   stall_i,
    input  logic [ STALL_BITS-1:0] stall_cycles_i,
    // A routine is running, and the program ROM's word is due: it acts in the next cycle.
    output logic                   running_o,
    output logic                   due_o,
    // Those of the call whose word acts in this cycle.
    output logic [ INDEX_BITS-1:0] slot_o,
    output logic                   key_bit_o
);
  // The key's bit is selected in two cycles: first a group of bits, then one of the group.
  localparam int LowBits = (INDEX_BITS + 1) / 2;
  localparam int GroupBits = 2 ** LowBits;
  localparam int IndexSpan = 2 ** INDEX_BITS;

  // The state: exactly one bit of these and idle_o is high.
  logic fetching_q, returning_q, stepping_q;
  logic [4:0] jumping_q;
  // The current step. Its index and its count of calls move on after each call.
  logic [PC_BITS-1:0] entry_q;
  logic [LENGTH_BITS-1:0] length_q, words_left_q;
  logic [REPEAT_BITS-1:0] calls_left_q;
  logic [INDEX_BITS-1:0] index_q;
  logic [STEP_BITS-1:0] target_q;
  logic key_up_q, key_down_q, last_q, jumps_q, calls_again_q, fetching_last, leaving_step;
  // What goes with the word that is halfway through the program ROM.
  logic [GroupBits-1:0] key_group_q;
  logic [INDEX_BITS-1:0] fetched_index_q;
  logic fetched_q, fetched_keyed_q;

  logic [STALL_BITS-1:0] stall_left_q;
  logic [IndexSpan-1:0] key;
  logic unused_key;

  // The steps may never point at the key's highest bits.
  assign key = IndexSpan'(key_i);
  assign unused_key = ^key_i;

  assign fetching_last = words_left_q == LENGTH_BITS'(1);
  assign leaving_step = returning_q && !calls_again_q && !last_q;
  assign due_o = running_o && advancing_o;

  always_ff @(posedge clk_i) begin
    if (advancing_o) begin
      idle_o <= idle_o && !start_i || returning_q && !calls_again_q && last_q;
      stepping_q <= JUMPS ? leaving_step && !jumps_q || jumping_q[4] : leaving_step;
      jumping_q <= {jumping_q[3:0], leaving_step && jumps_q};
      fetching_q <= idle_o && start_i || stepping_q || returning_q && calls_again_q
          || fetching_q && !fetching_last;
      returning_q <= fetching_q && fetching_last;
      fetched_q <= fetching_q;
      running_o <= fetched_q;
    end
    advancing_o <= advancing_o ? !(running_o && stall_i) : stall_left_q == STALL_BITS'(2);
    if (OPEN_STALLS && !advancing_o) advancing_o <= !stall_i;
    busy_o <= start_i || !idle_o || running_o;
    if (rst_i) begin
      {idle_o, advancing_o} <= '1;
      {stepping_q, jumping_q, fetching_q, returning_q, fetched_q, running_o, busy_o} <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    stall_left_q <= advancing_o ? stall_cycles_i : stall_left_q - 1'b1;
    if (advancing_o) begin
      if (idle_o || stepping_q) begin
        step_address_o <= (idle_o ? first_step_i : step_address_o) + 1'b1;
        {entry_q, word_address_o} <= {2{entry_i}};
        {length_q, words_left_q} <= {2{length_i}};
        calls_left_q <= repeat_i;
        index_q <= index_i;
        {key_up_q, key_down_q, last_q} <= {key_up_i, key_down_i, last_i};
        {jumps_q, target_q} <= {jumps_i, target_i};
      end else if (returning_q) begin
        word_address_o <= entry_q;
        words_left_q <= length_q;
        calls_left_q <= calls_left_q - 1'b1;
        index_q <= index_q + (key_down_q ? '1 : INDEX_BITS'(key_up_q));
      end else begin
        word_address_o <= word_address_o + 1'b1;
        words_left_q <= words_left_q - 1'b1;
      end
      if (JUMPS && jumping_q[2] && flag_i) step_address_o <= target_q;
      calls_again_q <= calls_left_q != REPEAT_BITS'(1);

      fetched_index_q <= index_q;
      fetched_keyed_q <= key_up_q || key_down_q;
      key_group_q <= key[(32'(index_q)>>LowBits)*GroupBits+:GroupBits];
      slot_o <= fetched_keyed_q ? '0 : fetched_index_q;
      key_bit_o <= fetched_keyed_q && key_group_q[fetched_index_q[LowBits-1:0]];
    end
  end
endmodule
