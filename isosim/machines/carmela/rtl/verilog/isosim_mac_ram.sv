// The MAC RAM, with two read ports and one write port. The host borrows two of them between tasks.
//
// A row is a whole register, so that the host stores one in a single cycle. The MAC writes one word
// at a time, but a product's last pass writes the top word as well.
module isosim_mac_ram #(
    parameter int WORD_BITS = 64,
    parameter int WORDS = 2,
    parameter int INDEX_BITS = 1,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter FILE = ""
) (
    input  logic                       clk_i,
    // A load's value is left_o in the next cycle.
    input  logic                       load_i,
    input  logic                       store_i,
    input  logic [   ADDRESS_BITS-1:0] host_address_i,
    input  logic [WORDS*WORD_BITS-1:0] host_value_i,
    // Each register comes one cycle after its address.
    // gated: input  logic                       read_i,
    input  logic [   ADDRESS_BITS-1:0] left_address_i,
    input  logic [   ADDRESS_BITS-1:0] right_address_i,
    output logic [WORDS*WORD_BITS-1:0] left_o,
    output logic [WORDS*WORD_BITS-1:0] right_o,
    // The word low_i goes to its place, and with write_top_i the word high_i to the top.
    input  logic                       write_i,
    input  logic                       write_top_i,
    input  logic [   ADDRESS_BITS-1:0] write_address_i,
    input  logic [     INDEX_BITS-1:0] place_i,
    input  logic [      WORD_BITS-1:0] low_i,
    input  logic [      WORD_BITS-1:0] high_i
);
  logic [WORDS-1:0] writes;
  logic [ADDRESS_BITS-1:0] write_address;
  logic [WORDS*WORD_BITS-1:0] value;

  assign write_address = store_i ? host_address_i : write_address_i;

  genvar word;
  generate
    for (word = 0; word < WORDS; word = word + 1) begin : g_word
      localparam int Low = word * WORD_BITS;
      logic takes_high;

      assign takes_high = write_top_i && word == WORDS - 1;  // loadable: assign takes_high = write_top_i && 32'(place_i) + 1 == word;
      assign writes[word] = store_i || write_i && (takes_high || place_i == INDEX_BITS'(word));
      assign value[Low+:WORD_BITS] =
          store_i ? host_value_i[Low+:WORD_BITS] : takes_high ? high_i : low_i;
    end
  endgenerate

  isosim_mac_memory #(
      .WORD_BITS(WORD_BITS),
      .WORDS(WORDS),
      .DEPTH(DEPTH),
      .ADDRESS_BITS(ADDRESS_BITS),
      .FILE(FILE)
  ) u_left_memory (
      .clk_i(clk_i),
      .write_i(writes),
      .write_address_i(write_address),
      .value_i(value),
      // gated: .read_i(read_i || load_i),
      .read_address_i(load_i ? host_address_i : left_address_i),
      .value_o(left_o)
  );

  isosim_mac_memory #(
      .WORD_BITS(WORD_BITS),
      .WORDS(WORDS),
      .DEPTH(DEPTH),
      .ADDRESS_BITS(ADDRESS_BITS),
      .FILE(FILE)
  ) u_right_memory (
      .clk_i(clk_i),
      .write_i(writes),
      .write_address_i(write_address),
      .value_i(value),
      // gated: .read_i(read_i),
      .read_address_i(right_address_i),
      .value_o(right_o)
  );

`ifndef SYNTHESIS
  // synthesis translate_off
  isosim_file_check #(.FILE(FILE), .WIDTH(WORDS * WORD_BITS), .WORDS(DEPTH)) u_file_check ();  // loadable:
  // synthesis translate_on
`endif
endmodule
