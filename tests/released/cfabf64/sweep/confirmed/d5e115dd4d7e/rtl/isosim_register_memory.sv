// The storage of the register file: a RAM whose two ports each read or write in one cycle.
module isosim_register_memory #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter FILE = ""
) (
    input  logic                    clk_i,
    input  logic [             1:0] read_i,
    input  logic                    write_a_i,
    input  logic                    write_b_i,
    input  logic [ADDRESS_BITS-1:0] address_a_i,
    input  logic [ADDRESS_BITS-1:0] address_b_i,
    input  logic [       WIDTH-1:0] a_i,
    input  logic [       WIDTH-1:0] b_i,
    output logic [       WIDTH-1:0] a_o,
    output logic [       WIDTH-1:0] b_o
);
  // No program reads a register in the cycle in which it writes it, which no_rw_check tells Yosys.
  (* ram_style = "block", no_rw_check *) logic [WIDTH-1:0] registers[0:DEPTH-1];

  initial if (FILE != "") $readmemh(FILE, registers);

  // A block for each port, so that neither write has priority. always_ff would forbid that.
  always @(posedge clk_i) begin
    if (write_a_i) registers[address_a_i] <= a_i;
    else if (read_i[0]) a_o <= registers[address_a_i];
  end

  always @(posedge clk_i) begin
    if (write_b_i) registers[address_b_i] <= b_i;
    else if (read_i[1]) b_o <= registers[address_b_i];
  end
endmodule
