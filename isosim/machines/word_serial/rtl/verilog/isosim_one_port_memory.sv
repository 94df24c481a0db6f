// A RAM that reads or writes one word in a cycle. Its output holds until the next read.
module isosim_one_port_memory #(
    parameter int WIDTH = 32,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter FILE = ""
) (
    input  logic                    clk_i,
    input  logic                    read_i,
    input  logic                    write_i,
    input  logic [ADDRESS_BITS-1:0] address_i,
    input  logic [       WIDTH-1:0] word_i,
    output logic [       WIDTH-1:0] word_o
);
  (* ram_style = "block" *) logic [WIDTH-1:0] registers[0:DEPTH-1];

  initial if (FILE != "") $readmemh(FILE, registers);

  always @(posedge clk_i) begin
    if (write_i) registers[address_i] <= word_i;
    else if (read_i) word_o <= registers[address_i];
  end
endmodule
