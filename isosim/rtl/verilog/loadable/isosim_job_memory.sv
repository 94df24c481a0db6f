// A memory of a loadable core. The host writes it between tasks, 32 bits at a time, through the
// same address by which the core reads it. A word comes one cycle after its address.
module isosim_job_memory #(
    parameter int WIDTH = 32,
    parameter int DEPTH = 2,
    parameter int ADDRESS_BITS = 1,
    // Follows from WIDTH.
    parameter int LANES = (WIDTH + 31) / 32
) (
    input  logic                    clk_i,
    input  logic [ADDRESS_BITS-1:0] address_i,
    // Bit n puts value_i into bits 32n and up.
    input  logic [       LANES-1:0] write_i,
    input  logic [            31:0] value_i,
    input  logic                    read_i,
    output logic [       WIDTH-1:0] word_o
);
  localparam int Top = 32 * (LANES - 1), LaneBits = LANES > 1 ? 32 : WIDTH;

  // A word that is read in the cycle of its write is never used, which no_rw_check tells Yosys.
  (* no_rw_check *) logic [WIDTH-1:0] words[0:DEPTH-1];
  logic unused_value;

  assign unused_value = ^value_i;

  always @(posedge clk_i) begin
    for (int low = 0; low < Top; low = low + 32)
      if (write_i[low/32]) words[address_i][low+:LaneBits] <= value_i[LaneBits-1:0];
    if (write_i[LANES-1]) words[address_i][WIDTH-1:Top] <= value_i[WIDTH-Top-1:0];
    if (read_i) word_o <= words[address_i];
  end
endmodule
