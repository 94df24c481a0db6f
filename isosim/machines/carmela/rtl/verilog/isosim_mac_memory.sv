// One copy of the MAC RAM. It reads a whole register, and writes any of a register's words.
module isosim_mac_memory #(
    parameter int WORD_BITS = 64,
    parameter int WORDS = 2,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter FILE = ""
) (
    input  logic                       clk_i,
    input  logic [          WORDS-1:0] write_i,
    input  logic [   ADDRESS_BITS-1:0] write_address_i,
    input  logic [WORDS*WORD_BITS-1:0] value_i,
    // gated: input  logic                       read_i,
    input  logic [   ADDRESS_BITS-1:0] read_address_i,
    output logic [WORDS*WORD_BITS-1:0] value_o
);
  // A word that is read in the cycle of its write is never used, which no_rw_check tells Yosys.
  (* ram_style = "block", no_rw_check *) logic [WORDS*WORD_BITS-1:0] registers[0:DEPTH-1];

  initial if (FILE != "") $readmemh(FILE, registers);

  always @(posedge clk_i) begin
    for (int word = 0; word < WORDS; word = word + 1)
      if (write_i[word])
        registers[write_address_i][word*WORD_BITS+:WORD_BITS] <= value_i[word*WORD_BITS+:WORD_BITS];
    // clocked while read_i
    value_o <= registers[read_address_i];
  end
endmodule
