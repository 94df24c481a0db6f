// Hands the host's STORE, LOAD and START to one of several cores.
//
// Bits 23 to 16 of a command's argument name the core. A command for a core that is running is held
// until the core is done. A START keeps the host waiting for its task, unless bit 31 is set.
module isosim_dispatcher #(
    parameter int CORES = 2,
    parameter int WIDTH = 127
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    // The host's command, which does not come while busy_o is high.
    input  logic                   store_i,
    input  logic                   load_i,
    input  logic                   start_i,
    input  logic [           31:0] argument_i,
    output logic                   busy_o,
    // The command as it is carried out, with a bit for each core that says if it is meant.
    output logic                   store_o,
    output logic                   load_o,
    output logic                   start_o,
    output logic [           15:0] argument_o,
    output logic [      CORES-1:0] meant_o,
    input  logic [      CORES-1:0] running_i,
    // The core of the last command, and its value of the cycle before.
    output logic [      CORES-1:0] chosen_o,
    input  logic [CORES*WIDTH-1:0] values_i,
    output logic [      WIDTH-1:0] value_o
);
  logic [2:0] command, held_q;
  logic [15:0] argument_q;
  logic [WIDTH-1:0] value;
  logic is_held, is_blocked, waits, waits_q, awaiting_q, unused_bits;

  assign is_held = held_q != '0;
  assign command = is_held ? held_q : {store_i, load_i, start_i};
  assign argument_o = is_held ? argument_q : argument_i[15:0];
  assign meant_o = is_held ? chosen_o : CORES'(1) << argument_i[23:16];
  assign waits = is_held ? waits_q : !argument_i[31];
  assign unused_bits = ^argument_i[30:24];

  assign is_blocked = (meant_o & running_i) != '0;
  assign {store_o, load_o, start_o} = is_blocked ? '0 : command;
  assign busy_o = is_held || awaiting_q && (chosen_o & running_i) != '0;

  always_comb begin
    value = '0;
    for (int place = 0; place < CORES; place = place + 1)
      value = value | values_i[place*WIDTH+:WIDTH] & {WIDTH{chosen_o[place]}};
  end

  always_ff @(posedge clk_i) begin
    held_q <= is_blocked && !rst_i ? command : '0;
    {argument_q, waits_q} <= {argument_o, waits};
    if (command != '0) {chosen_o, awaiting_q} <= {meant_o, start_o && waits};
    if (rst_i) {chosen_o, awaiting_q} <= '0;
    value_o <= value;
  end
endmodule
