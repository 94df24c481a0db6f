// A strategy ROM of a few words. It answers in the cycle of its address, and takes no block RAM.
module isosim_step_memory #(
    parameter int WIDTH = 32,
    parameter int DEPTH = 2,
    parameter int ADDRESS_BITS = 1,
    parameter FILE = ""
) (
    input  logic [ADDRESS_BITS-1:0] address_i,
    output logic [       WIDTH-1:0] word_o
);
  logic [WIDTH-1:0] words[0:DEPTH-1];

  initial if (FILE != "") $readmemh(FILE, words);

  assign word_o = words[address_i];
endmodule
