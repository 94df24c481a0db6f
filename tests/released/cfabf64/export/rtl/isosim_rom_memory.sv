// One bank of a ROM: the words of FILE from FIRST on. Its output holds while enable_i is low.
//
// No standard form of $readmemh skips the start of a file, so each kind of tool has its own way.
module isosim_rom_memory #(
    parameter int WIDTH = 26,
    parameter int ADDRESS_BITS = 1,
    // verilator lint_off UNUSEDPARAM
    parameter int BANK = 0,
    // verilator lint_on UNUSEDPARAM
    parameter int FIRST = 0,
    parameter int FILE_WORDS = 2,
    parameter FILE = ""
) (
    input  logic                    clk_i,
    input  logic                    enable_i,
    input  logic [ADDRESS_BITS-1:0] address_i,
    output logic [       WIDTH-1:0] word_o
);
`ifdef YOSYS
  // Yosys drops the words that lie outside the array.
  localparam int Base = FIRST, Last = FIRST + 2 ** ADDRESS_BITS - 1;
  (* rom_style = "block" *) logic [WIDTH-1:0] words[FIRST:Last];
  initial if (FILE != "") $readmemh(FILE, words, 0, Last);
`elsif ISOSIM_BANK_FILES
  // The tool's script has split the file. A bank's file ends in its number, in four digits.
  localparam int Base = 0;
  localparam logic [31:0] Digits = "0000" + {
    8'(BANK / 1000), 8'(BANK / 100 % 10), 8'(BANK / 10 % 10), 8'(BANK % 10)
  };
  (* rom_style = "block" *) logic [WIDTH-1:0] words[0:2**ADDRESS_BITS-1];
  initial if (FILE != "") $readmemh({FILE, ".", Digits}, words);
`else
  localparam int Base = FIRST;
  (* rom_style = "block" *) logic [WIDTH-1:0] words[0:FILE_WORDS-1];
  initial if (FILE != "") $readmemh(FILE, words);
`endif

  always_ff @(posedge clk_i) if (enable_i) word_o <= words[Base|32'(address_i)];
endmodule
