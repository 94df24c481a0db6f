// Turns accesses to the wrapper's registers into the core's commands, and refuses all others.
//
// The host never names a register of the core. Inputs and outputs are streams of words, whose
// registers come from a table. A task starts only when all its inputs and its whole key are new,
// and its outputs can be read only after it has ended. So nothing that one task leaves behind is
// read, or takes the place of the next one's key or inputs.
module isosim_guard #(
    parameter logic [31:0] ID = '0,
    parameter bit HASHES = 0,
    parameter int VALUE_WORDS = 1,
    parameter int KEY_WORDS = 1,
    parameter int TASKS = 1,
    parameter int ENTRIES = 1,
    // Each table has sixteen bits for an item, and its first item in the low bits. An entry is a
    // register. Task t's inputs begin at entry BOUNDS[2t], and its outputs at BOUNDS[2t + 1].
    parameter logic [16*TASKS-1:0] FIRST_STEPS = '0,
    parameter logic [16*(2*TASKS+1)-1:0] BOUNDS = '0,
    parameter logic [16*ENTRIES-1:0] ENTRY_REGISTERS = '0
) (
    input  logic        clk_i,
    input  logic        rst_i,
    // The access and its answer, as isosim_axi_lite describes them.
    input  logic        write_i,
    input  logic        read_i,
    input  logic        partial_i,
    input  logic [11:0] address_i,
    input  logic [31:0] data_i,
    output logic        answer_o,
    output logic        refused_o,
    output logic [31:0] data_o,
    output logic        irq_o,
    // The eraser, which has the core for as long as it is busy.
    output logic        erase_o,
    output logic        thorough_o,
    input  logic        erasing_i,
    // The core. A command counts in a cycle in which free_i is high.
    input  logic        free_i,
    input  logic        core_busy_i,
    input  logic [31:0] core_data_i,
    output logic [ 2:0] command_o,
    output logic [31:0] command_data_o
);
  localparam logic [11:0]
      AtId = 12'h000,
      AtStatus = 12'h004,
      AtControl = 12'h008,
      AtIrqEnable = 12'h00c,
      AtCycles = 12'h010,
      AtTask = 12'h014,
      AtInput = 12'h018,
      AtKey = 12'h01c,
      AtOutput = 12'h020,
      AtAbsorb = 12'h024,
      AtSqueeze = 12'h028;
  localparam logic [31:0]
      OrderStart = 1,
      OrderHash = 2,
      OrderWipe = 3,
      OrderErase = 4,
      OrderAcknowledge = 5;
  localparam logic [2:0]
      None = 3'd0,
      Shift = 3'd1,
      Store = 3'd2,
      Load = 3'd3,
      Key = 3'd4,
      Start = 3'd5,
      Block = 3'd6,
      Hash = 3'd7;
  localparam int BlockWords = 34;
  localparam int TaskBits = $clog2(TASKS + 1);
  localparam int EntryBits = $clog2(ENTRIES + 1);
  localparam int WordBits = $clog2(VALUE_WORDS + BlockWords);
  localparam int KeyWordBits = $clog2(KEY_WORDS + 1);

  // In Storing, Fetching and Permuting, the guard has a command of its own to give.
  localparam logic [3:0]
      Closed = 4'd0, Loading = 4'd1, Storing = 4'd2, Running = 4'd3, Fetching = 4'd4,
      Reading = 4'd5, Absorbing = 4'd6, Permuting = 4'd7, Squeezing = 4'd8, Erasing = 4'd9;

  logic [3:0] phase_q;
  logic [TaskBits-1:0] task_q;
  // The entry that is being written or read, and the words of it, or of a block, that have passed.
  logic [EntryBits-1:0] entry_q;
  logic [WordBits-1:0] word_q;
  logic [KeyWordBits-1:0] key_words_q;
  logic [31:0] cycles_q;
  logic done_q, refused_q, irq_enable_q, computing_q;

  function automatic logic [EntryBits-1:0] bound(input logic [TaskBits-1:0] number,
                                                 input logic [1:0] offset);
    bound = EntryBits'(BOUNDS >> 16 * (2 * 32'(number) + 32'(offset)));
  endfunction

  logic busy, has_inputs, has_key, has_outputs_left, ends_value, ends_block;

  assign busy = phase_q == Running || phase_q == Erasing;
  assign has_inputs = entry_q == bound(task_q, 2'd1);
  assign has_key = key_words_q == KeyWordBits'(KEY_WORDS);
  assign has_outputs_left = entry_q != bound(task_q, 2'd2);
  assign ends_value = word_q == WordBits'(VALUE_WORDS - 1);
  assign ends_block = word_q == WordBits'(BlockWords - 1);

  // Which access is answered in this cycle, if it is one that is allowed. An access waits for a
  // short command to end, but never for a task or an erasure.

  logic has_own_command, writes, reads, orders;
  logic opens, takes_input, takes_key, starts, gives_output, begins_hash, absorbs, squeezes;
  logic acknowledges, sets_irq_enable, reports;

  assign has_own_command = phase_q == Storing || phase_q == Fetching || phase_q == Permuting;
  assign answer_o = (write_i || read_i) && (busy || free_i && !has_own_command);
  assign writes = answer_o && write_i && !partial_i;
  assign reads = answer_o && read_i;
  assign orders = writes && address_i == AtControl;

  assign opens = writes && address_i == AtTask && !busy && data_i < 32'(TASKS);
  assign takes_input = writes && address_i == AtInput && phase_q == Loading && !has_inputs;
  assign takes_key = writes && address_i == AtKey && phase_q == Loading && !has_key;
  assign starts = orders && data_i == OrderStart && phase_q == Loading && has_inputs && has_key;
  assign gives_output = reads && address_i == AtOutput && phase_q == Reading;
  assign begins_hash = HASHES && orders && data_i == OrderHash && !busy;
  assign absorbs = HASHES && writes && address_i == AtAbsorb
      && (phase_q == Absorbing || phase_q == Squeezing);
  assign squeezes = HASHES && reads && address_i == AtSqueeze && phase_q == Squeezing;
  assign thorough_o = !rst_i && data_i == OrderErase;
  assign erase_o = rst_i || orders && (data_i == OrderWipe || data_i == OrderErase);
  assign acknowledges = orders && data_i == OrderAcknowledge;
  assign sets_irq_enable = writes && address_i == AtIrqEnable;
  assign reports = reads && (address_i == AtId || address_i == AtStatus
      || address_i == AtIrqEnable || address_i == AtCycles);

  assign refused_o = !(opens || takes_input || takes_key || starts || gives_output || begins_hash
      || absorbs || squeezes || erase_o || acknowledges || sets_irq_enable || reports);

  assign data_o = address_i == AtId ? ID
      : address_i == AtStatus ? 32'({refused_q, done_q, busy})
      : address_i == AtIrqEnable ? 32'(irq_enable_q)
      : address_i == AtCycles ? cycles_q : core_data_i;

  // The command for the core

  always_comb begin
    {command_o, command_data_o} = {None, 32'd0};
    if (takes_input) {command_o, command_data_o} = {Shift, data_i};
    if (takes_key) {command_o, command_data_o} = {Key, data_i};
    if (absorbs) {command_o, command_data_o} = {Block, data_i};
    if (starts) {command_o, command_data_o} = {Start, 16'd0, 16'(FIRST_STEPS >> 16 * 32'(task_q))};
    if (gives_output) command_o = Shift;
    if (squeezes) command_o = Block;
    if (begins_hash) command_o = Hash;
    if (phase_q == Permuting) {command_o, command_data_o} = {Hash, 32'd1};
    if (phase_q == Storing || phase_q == Fetching && has_outputs_left) begin
      command_o = phase_q == Storing ? Store : Load;
      command_data_o = {16'd0, 16'(ENTRY_REGISTERS >> 16 * 32'(entry_q))};
    end
  end

  // The phases

  logic finishes;

  assign finishes = free_i && (phase_q == Running || phase_q == Erasing && !erasing_i);

  always_ff @(posedge clk_i) begin
    if (free_i) begin
      if (phase_q == Storing) {phase_q, entry_q} <= {Loading, entry_q + 1'b1};
      if (phase_q == Fetching)
        {phase_q, entry_q} <= {has_outputs_left ? Reading : Closed, entry_q + 1'b1};
      if (phase_q == Permuting) phase_q <= Squeezing;
    end
    if (finishes) phase_q <= phase_q == Running ? Fetching : Closed;

    if (opens) begin
      phase_q <= Loading;
      task_q <= data_i[TaskBits-1:0];
      entry_q <= bound(data_i[TaskBits-1:0], 2'd0);
      {word_q, key_words_q} <= '0;
    end
    if (takes_key) key_words_q <= key_words_q + 1'b1;
    if (starts) phase_q <= Running;
    if (takes_input || gives_output) begin
      word_q <= ends_value ? '0 : word_q + 1'b1;
      if (ends_value) phase_q <= takes_input ? Storing : Fetching;
    end

    if (begins_hash) {phase_q, word_q} <= {Absorbing, WordBits'(0)};
    if (absorbs && phase_q == Squeezing) {phase_q, word_q} <= {Absorbing, WordBits'(1)};
    else if (absorbs || squeezes) begin
      word_q <= ends_block ? '0 : word_q + 1'b1;
      if (ends_block) phase_q <= absorbs ? Permuting : Absorbing;
    end

    if (erase_o) phase_q <= Erasing;
  end

  // What the host is told

  always_ff @(posedge clk_i) begin
    if (free_i) computing_q <= command_o == Start || command_o == Hash;
    if (computing_q && core_busy_i && !erasing_i) cycles_q <= cycles_q + 1'b1;
    if (sets_irq_enable) irq_enable_q <= data_i[0];
    done_q <= (done_q && !acknowledges || finishes) && !starts && !erase_o;
    refused_q <= refused_q && !acknowledges || answer_o && refused_o;
    irq_o <= done_q && irq_enable_q;
    if (rst_i) {cycles_q, computing_q, irq_enable_q, refused_q, irq_o} <= '0;
  end
endmodule
