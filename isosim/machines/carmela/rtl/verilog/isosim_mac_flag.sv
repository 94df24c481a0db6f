// Tells the sequencer whether the flag register holds anything but 0, from the words that the MAC
// writes to it. So a jump needs no read of the MAC RAM.
module isosim_mac_flag #(
    parameter int WORD_BITS = 64,
    parameter int WORDS = 2,
    parameter int INDEX_BITS = 1
) (
    input  logic                  clk_i,
    // loadable: input  logic                  rst_i,
    // As for isosim_mac_ram, but write_i is high only for the flag register.
    input  logic                  write_i,
    input  logic                  write_top_i,
    input  logic [INDEX_BITS-1:0] place_i,
    input  logic [ WORD_BITS-1:0] low_i,
    input  logic [ WORD_BITS-1:0] high_i,
    output logic                  flag_o
);
  logic [WORDS-1:0] nonzero_q;

  always_ff @(posedge clk_i) begin
    for (int word = 0; word < WORDS; word = word + 1)
      if (write_i && place_i == INDEX_BITS'(word)) nonzero_q[word] <= |low_i;
    if (write_i && write_top_i) nonzero_q[WORDS-1] <= |high_i;  // loadable: if (write_i && write_top_i) nonzero_q[place_i+1'b1] <= |high_i;
    // loadable: if (rst_i) nonzero_q <= '0;
  end

  assign flag_o = |nonzero_q;
endmodule
