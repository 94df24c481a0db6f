// A ROM whose word comes two cycles after its address. Both cycles wait while enable_i is low.
//
// It is built from banks of 2^BANK_BITS words, and a last one whose depth is a power of two as
// well, so that no tool rounds it up further. Each bank has an output register, which is zero
// unless the bank was addressed.
module isosim_rom #(
    parameter int WIDTH = 26,
    parameter int DEPTH = 2,
    parameter int ADDRESS_BITS = 1,
    parameter int BANK_BITS = ADDRESS_BITS,
    parameter FILE = ""
) (
    input  logic                    clk_i,
    input  logic                    enable_i,
    input  logic [ADDRESS_BITS-1:0] address_i,
    output logic [       WIDTH-1:0] word_o
);
  // A synthesis tool that cannot load a part of the file gets the ROM in one piece.
`ifdef YOSYS
  localparam bit Banked = 1;
`elsif ISOSIM_BANK_FILES
  localparam bit Banked = 1;
`elsif SYNTHESIS
  localparam bit Banked = 0;
`else
  // Simulators read the middle line. Quartus, which does not define SYNTHESIS, skips it.
  localparam bit Banked = 1'b0
      // synthesis translate_off
      | 1'b1
      // synthesis translate_on
      ;
`endif
  localparam int BankBits = Banked && BANK_BITS < ADDRESS_BITS ? BANK_BITS : ADDRESS_BITS;
  localparam int BankWords = 2 ** BankBits;
  localparam int Banks = (DEPTH + BankWords - 1) / BankWords;

  // The OR of the banks' words is a binary tree: node n joins nodes 2n + 1 and 2n + 2.
  wire [WIDTH-1:0] nodes[0:2*Banks-2]  /*verilator split_var*/;

  assign word_o = nodes[0];

  genvar bank, node;
  generate
    for (bank = 0; bank < Banks; bank = bank + 1) begin : g_bank
      localparam int First = bank * BankWords;
      localparam int Left = DEPTH - First;
      localparam int Bits = Left >= BankWords ? BankBits : Left > 1 ? $clog2(Left) : 1;
      logic [WIDTH-1:0] word, word_q;
      logic addressed_q;

      isosim_rom_memory #(
          .WIDTH(WIDTH),
          .ADDRESS_BITS(Bits),
          .BANK(bank),
          .FIRST(First),
          .FILE_WORDS(DEPTH),
          .FILE(FILE)
      ) u_memory (
          .clk_i(clk_i),
          .enable_i(enable_i),
          .address_i(address_i[Bits-1:0]),
          .word_o(word)
      );

      always_ff @(posedge clk_i) begin
        if (enable_i) begin
          addressed_q <= address_i >> BankBits == ADDRESS_BITS'(bank);
          word_q <= addressed_q || Banks == 1 ? word : '0;
        end
      end

      assign nodes[Banks-1+bank] = word_q;
    end

    for (node = 0; node < Banks - 1; node = node + 1) begin : g_node
      assign nodes[node] = nodes[2*node+1] | nodes[2*node+2];
    end
  endgenerate

`ifndef SYNTHESIS
  // synthesis translate_off
  isosim_file_check #(.FILE(FILE), .WIDTH(WIDTH), .WORDS(DEPTH)) u_file_check ();
  // synthesis translate_on
`endif
endmodule
