// Walks the strategy ROM like isosim_sequencer, but spends no cycle on a start, a step or a call.
//
// A word acts three cycles after its address: two in the program ROM, and one in which it is
// "due" at the decode register. Each step says how long its routine is, so the address can run
// that far ahead. Only at a start is there no time for it. So a task's first four words, its
// opening, are constants of the top level, and the ROM is addressed from the fifth on.
module isosim_gapless_sequencer #(
    parameter int STEP_BITS = 4,
    parameter int PC_BITS = 4,
    parameter int LENGTH_BITS = 4,
    parameter int REPEAT_BITS = 4,
    parameter int INDEX_BITS = 4
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   start_i,
    input  logic [  STEP_BITS-1:0] first_step_i,
    // The next step, whose fields come in the same cycle.
    output logic [  STEP_BITS-1:0] step_address_o,
    input  logic [    PC_BITS-1:0] entry_i,
    input  logic [LENGTH_BITS-1:0] length_i,
    input  logic [REPEAT_BITS-1:0] repeat_i,
    input  logic [ INDEX_BITS-1:0] index_i,
    input  logic                   key_up_i,
    input  logic                   key_down_i,
    input  logic                   last_i,
    // The word that is addressed, and the position of its call's digit, if the call has one.
    output logic [    PC_BITS-1:0] word_address_o,
    output logic [ INDEX_BITS-1:0] index_o,
    output logic                   keyed_o,
    // A word is due. It is the ROM's, or else word opening_word_o of the task at opening_step_o.
    output logic                   due_o,
    output logic                   from_rom_o,
    output logic [  STEP_BITS-1:0] opening_step_o,
    output logic [            1:0] opening_word_o,
    // A word acts. That is so from the cycle after the start to the task's last.
    output logic                   running_o
);
  localparam int OpeningWords = 4;

  logic [STEP_BITS-1:0] first_step_q;
  logic starting_q, fetching_q, fetched_q;
  // The current step. Its index and its count of calls move on after each call.
  logic [PC_BITS-1:0] entry_q;
  logic [LENGTH_BITS-1:0] length_q, words_left_q;
  logic [REPEAT_BITS-1:0] calls_left_q;
  logic key_up_q, key_down_q, last_q, ends_call, ends_step;

  assign ends_call = words_left_q == LENGTH_BITS'(1);
  assign ends_step = ends_call && calls_left_q == REPEAT_BITS'(1);
  assign keyed_o = fetching_q && (key_up_q || key_down_q);
  assign due_o = !rst_i && (start_i || opening_word_o != 2'd0 || from_rom_o);
  assign opening_step_o = running_o ? first_step_q : first_step_i;

  always_ff @(posedge clk_i) begin
    starting_q <= start_i;
    fetching_q <= starting_q || fetching_q && !(ends_step && last_q);
    fetched_q <= fetching_q;
    from_rom_o <= fetched_q;
    running_o <= due_o;
    // After the opening's last word, this wraps round to 0 and stays there.
    if (start_i || opening_word_o != 2'd0) opening_word_o <= opening_word_o + 1'b1;
    if (rst_i) {starting_q, fetching_q, fetched_q, from_rom_o, opening_word_o} <= '0;
  end

  always_ff @(posedge clk_i) begin
    if (!running_o) begin
      first_step_q <= first_step_i;
      step_address_o <= first_step_i;
    end else if (starting_q || fetching_q && ends_step) begin
      step_address_o <= step_address_o + 1'b1;
      {entry_q, length_q, calls_left_q, index_o} <= {entry_i, length_i, repeat_i, index_i};
      {key_up_q, key_down_q, last_q} <= {key_up_i, key_down_i, last_i};
      word_address_o <= entry_i + (starting_q ? PC_BITS'(OpeningWords) : '0);
      words_left_q <= length_i - (starting_q ? LENGTH_BITS'(OpeningWords) : '0);
    end else if (ends_call) begin
      word_address_o <= entry_q;
      words_left_q <= length_q;
      calls_left_q <= calls_left_q - 1'b1;
      index_o <= index_o + (key_down_q ? '1 : INDEX_BITS'(key_up_q));
    end else begin
      word_address_o <= word_address_o + 1'b1;
      words_left_q <= words_left_q - 1'b1;
    end
  end
endmodule
