// A synchronous ROM. Its output holds while enable_i is low.
module isosim_rom #(
    parameter int WIDTH = 26,
    parameter int DEPTH = 2,
    parameter int ADDRESS_BITS = 1,
    parameter FILE = ""
) (
    input  logic                    clk_i,
    input  logic                    enable_i,
    input  logic [ADDRESS_BITS-1:0] address_i,
    output logic [       WIDTH-1:0] word_o
);
  (* rom_style = "block" *) logic [WIDTH-1:0] words[0:DEPTH-1];

  initial if (FILE != "") $readmemh(FILE, words);

  always_ff @(posedge clk_i) if (enable_i) word_o <= words[address_i];

`ifndef SYNTHESIS
  isosim_file_check #(.FILE(FILE), .WIDTH(WIDTH), .WORDS(DEPTH)) u_file_check ();
`endif
endmodule
