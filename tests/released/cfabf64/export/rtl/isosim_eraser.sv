// Erases a core through its command port, and so needs to know nothing of its inside.
//
// A wipe resets the core, and writes zeros to the key, the buffer and each register that holds no
// constant. That leaves the last operands in the pipelines, and stale copies in a register file
// that has a RAM for each write port. A thorough erasure overwrites those as well. Before the wipe
// it runs each task twice, with a key of zeros and with a key of ones. For each run, every register
// but the constants gets the number 1, as on zeros a task that branches would skip its real work.
module isosim_eraser #(
    parameter int VALUE_WORDS = 1,
    parameter int KEY_WORDS = 1,
    parameter int REGISTERS = 1,
    // A bit for each register, which is 1 if it holds a constant.
    parameter logic [REGISTERS-1:0] CONSTANTS = '0,
    parameter int TASKS = 1,
    // Sixteen bits for each task.
    parameter logic [16*TASKS-1:0] FIRST_STEPS = '0
) (
    input  logic        clk_i,
    // Begins anew, whatever is under way.
    input  logic        start_i,
    input  logic        thorough_i,
    output logic        busy_o,
    // The core. A command counts in a cycle in which free_i is high.
    output logic        reset_o,
    input  logic        free_i,
    output logic [ 2:0] command_o,
    output logic [31:0] data_o
);
  localparam int ResetCycles = 4;
  localparam int CountBits = $clog2(ResetCycles + KEY_WORDS + VALUE_WORDS + REGISTERS);
  localparam int RunBits = $clog2(2 * TASKS + 1);
  localparam logic [2**CountBits-1:0] Constants = (2 ** CountBits)'(CONSTANTS);
  localparam logic [2:0]
      Idle = 3'd0, Reset = 3'd1, Key = 3'd2, Buffer = 3'd3, Registers = 3'd4, Run = 3'd5;

  logic [2:0] stage_q;
  // What is left of this stage after this step. While registers are written, it is their number.
  logic [CountBits-1:0] left_q;
  // Run 2t + 2 is task t with a key of zeros, and run 2t + 1 the same with ones. They count down.
  logic [RunBits-1:0] runs_q;
  logic [15:0] first_step;

  assign busy_o  = stage_q != Idle;
  assign reset_o = stage_q == Reset;
  assign first_step = 16'(FIRST_STEPS >> 16 * ((32'(runs_q) - 1) / 2));

  assign command_o = stage_q == Key ? 3'd4  // KEY
      : stage_q == Buffer ? 3'd1  // SHIFT
      : stage_q == Registers && !Constants[left_q] ? 3'd2  // STORE
      : stage_q == Run && runs_q != 0 ? 3'd5  // START
      : 3'd0;
  assign data_o = stage_q == Key ? {32{runs_q[0]}}
      : stage_q == Buffer ? 32'(runs_q != 0 && left_q == CountBits'(VALUE_WORDS - 1))
      : stage_q == Registers ? 32'(left_q)
      : stage_q == Run && runs_q != 0 ? 32'(first_step) : '0;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      stage_q <= Reset;
      left_q  <= CountBits'(ResetCycles - 1);
      runs_q  <= thorough_i ? RunBits'(2 * TASKS) : '0;
    end else if (busy_o && (free_i || reset_o)) begin
      if (left_q != 0) left_q <= left_q - 1'b1;
      else if (stage_q == Key) {stage_q, left_q} <= {Buffer, CountBits'(VALUE_WORDS - 1)};
      else if (stage_q == Buffer) {stage_q, left_q} <= {Registers, CountBits'(REGISTERS - 1)};
      else if (stage_q == Registers) stage_q <= Run;
      else if (stage_q == Run && runs_q == 0) stage_q <= Idle;
      else begin
        {stage_q, left_q} <= {Key, CountBits'(KEY_WORDS - 1)};
        if (stage_q == Run) runs_q <= runs_q - 1'b1;
      end
    end
  end
endmodule
