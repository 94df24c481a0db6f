// A RAM with a port that reads and one that writes. Its output holds until the next read.
module isosim_two_port_memory #(
    parameter int WIDTH = 32,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter FILE = ""
) (
    input  logic                    clk_i,
    input  logic                    read_i,
    input  logic [ADDRESS_BITS-1:0] read_address_i,
    output logic [       WIDTH-1:0] word_o,
    input  logic                    write_i,
    input  logic [ADDRESS_BITS-1:0] write_address_i,
    input  logic [       WIDTH-1:0] word_i
);
  // No word is read in the cycle in which it is written, which no_rw_check tells Yosys.
  (* ram_style = "block", no_rw_check *) logic [WIDTH-1:0] registers[0:DEPTH-1];

  initial if (FILE != "") $readmemh(FILE, registers);

  always @(posedge clk_i) begin
    if (write_i) registers[write_address_i] <= word_i;
    if (read_i) word_o <= registers[read_address_i];
  end
endmodule
