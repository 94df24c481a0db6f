// Walks the strategy ROM. Each step calls one routine of the program ROM a number of times.
// Reading a step takes one cycle, and so does reading a routine's first word.
module isosim_sequencer #(
    parameter int STEP_BITS = 4,
    parameter int PC_BITS = 4,
    parameter int REPEAT_BITS = 4,
    parameter int INDEX_BITS = 4,
    parameter int STALL_BITS = 4,
    parameter int KEY_BITS = 16
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   start_i,
    input  logic [  STEP_BITS-1:0] first_step_i,
    input  logic [   KEY_BITS-1:0] key_i,
    output logic                   busy_o,
    // The strategy ROM, and the fields of its word.
    output logic                   step_read_o,
    output logic [  STEP_BITS-1:0] step_address_o,
    input  logic [    PC_BITS-1:0] entry_i,
    input  logic [REPEAT_BITS-1:0] repeat_i,
    input  logic [ INDEX_BITS-1:0] index_i,
    input  logic                   key_up_i,
    input  logic                   key_down_i,
    input  logic                   last_i,
    // The program ROM, and the fields of its word.
    output logic                   word_read_o,
    output logic [    PC_BITS-1:0] word_address_o,
    input  logic                   stall_i,
    input  logic [ STALL_BITS-1:0] stall_cycles_i,
    input  logic                   finish_i,
    // The program ROM's word belongs to a routine. The slot and the key bit are its call's.
    output logic                   running_o,
    output logic [ INDEX_BITS-1:0] slot_o,
    output logic                   key_bit_o
);
  localparam logic [1:0] Idle = 2'd0, ReadStep = 2'd1, Call = 2'd2, Run = 2'd3;
  localparam int IndexSpan = 2 ** INDEX_BITS;

  logic [1:0] state_q;
  logic [PC_BITS-1:0] pc_q;
  logic [REPEAT_BITS-1:0] calls_q;
  logic [INDEX_BITS-1:0] index_d, index_q;
  logic [STALL_BITS-1:0] waited_q;
  logic [IndexSpan-1:0] key;
  logic keyed, waiting;

  assign key = IndexSpan'(key_i);
  assign keyed = key_up_i || key_down_i;
  assign index_d = calls_q == 0 ? index_i
      : index_q + INDEX_BITS'(key_up_i) - INDEX_BITS'(key_down_i);
  assign waiting = running_o && stall_i && waited_q != stall_cycles_i;

  assign busy_o = state_q != Idle;
  assign running_o = state_q == Run;
  assign step_read_o = state_q == ReadStep;
  assign word_read_o = !waiting;
  assign word_address_o = state_q == Call ? entry_i : pc_q;
  assign slot_o = keyed ? '0 : index_q;

  always_ff @(posedge clk_i) begin
    waited_q <= waiting ? waited_q + 1'b1 : STALL_BITS'(1);
    if (!waiting) pc_q <= word_address_o + 1'b1;
    case (state_q)
      Idle: begin
        step_address_o <= first_step_i;
        if (start_i) state_q <= ReadStep;
      end
      ReadStep: begin
        step_address_o <= step_address_o + 1'b1;
        calls_q <= '0;
        state_q <= Call;
      end
      Call: begin
        calls_q <= calls_q + 1'b1;
        index_q <= index_d;
        key_bit_o <= keyed && key[index_d];
        state_q <= Run;
      end
      default: begin
        if (!stall_i && finish_i) state_q <= calls_q != repeat_i ? Call : last_i ? Idle : ReadStep;
      end
    endcase
    if (rst_i) state_q <= Idle;
  end
endmodule
