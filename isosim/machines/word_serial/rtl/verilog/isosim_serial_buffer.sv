// A few words in flip-flops, of which one is read and one written in a cycle.
//
// The host's side is a shift register of BITS bits. Those above the words are zero after any write.
module isosim_serial_buffer #(
    parameter int WORD_BITS = 32,
    parameter int WORDS = 2,
    parameter int PLACE_BITS = 2,
    parameter int BITS = WORDS * WORD_BITS
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  logic [PLACE_BITS-1:0] read_place_i,
    output logic [ WORD_BITS-1:0] word_o,
    input  logic                  write_i,
    input  logic [PLACE_BITS-1:0] write_place_i,
    input  logic [ WORD_BITS-1:0] word_i,
    input  logic                  shift_i,
    input  logic [          31:0] host_word_i,
    output logic [          31:0] host_word_o
);
  logic [BITS-1:0] bits_q, written, next, takes;

  always_comb begin
    {word_o, written} = '0;
    takes = {BITS{write_i}};
    for (int j = 0; j < WORDS; j++) begin
      word_o = word_o
          | {WORD_BITS{read_place_i == PLACE_BITS'(j)}} & bits_q[j*WORD_BITS+:WORD_BITS];
      written[j*WORD_BITS+:WORD_BITS] = word_i;
      takes[j*WORD_BITS+:WORD_BITS] = {WORD_BITS{write_i && write_place_i == PLACE_BITS'(j)}};
    end
  end

  assign next = clear_i ? '0 : shift_i ? BITS'({host_word_i, bits_q} >> 32) : written;
  assign host_word_o = bits_q[31:0];

  genvar low;
  generate
    for (low = 0; low < BITS; low = low + WORD_BITS) begin : g_word
      localparam int Bits = BITS - low < WORD_BITS ? BITS - low : WORD_BITS;

      always_ff @(posedge clk_i) begin
        if (clear_i || shift_i || &takes[low+:Bits]) bits_q[low+:Bits] <= next[low+:Bits];
      end
    end
  endgenerate
endmodule
