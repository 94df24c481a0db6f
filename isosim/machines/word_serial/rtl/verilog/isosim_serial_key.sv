// Keeps the key in the RAM, in pieces of 32 bits or of 16, and fetches one digit for each call.
module isosim_serial_key #(
    parameter int PIECE_BITS = 32,
    parameter int KEY_WORDS = 1,
    parameter int DIGIT_BITS = 1,
    parameter int INDEX_BITS = 4,
    parameter int ADDRESS_BITS = 4
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    // The host gives the key's words in turn, from the lowest. A start or a reset begins anew.
    input  logic                    start_i,
    input  logic                    key_i,
    input  logic [            31:0] host_word_i,
    output logic                    busy_o,
    // The RAM, whose addresses count from the key's first piece here.
    output logic                    write_o,
    output logic [ADDRESS_BITS-1:0] write_address_o,
    output logic [  PIECE_BITS-1:0] piece_o,
    output logic [ADDRESS_BITS-1:0] read_address_o,
    input  logic [  PIECE_BITS-1:0] piece_i,
    // Steps 0 and 1 of a pick read the two pieces that digit index_i may lie in. Its highest bit is
    // top_bit_i. The digit is zero outside the routine that picked it.
    input  logic                    running_i,
    input  logic                    picks_i,
    input  logic [             1:0] step_i,
    input  logic [  INDEX_BITS-1:0] index_i,
    input  logic [             2:0] top_bit_i,
    output logic [  DIGIT_BITS-1:0] digit_o
);
  localparam int Pieces = KEY_WORDS * 32 / PIECE_BITS;
  localparam int CountBits = $clog2(Pieces + 1);

  logic [CountBits-1:0] count_q;
  logic [15:0] upper_half_q;
  logic [2:0] top_bit;
  logic [31:0] position;
  logic [DIGIT_BITS-1:0] arrived;

  assign write_o = key_i || busy_o;
  assign write_address_o = ADDRESS_BITS'(count_q);
  assign piece_o = PIECE_BITS'(busy_o ? {16'd0, upper_half_q} : host_word_i);

  always_ff @(posedge clk_i) begin
    busy_o <= PIECE_BITS == 16 && key_i && !rst_i;
    if (key_i) upper_half_q <= host_word_i[31:16];
    if (rst_i || start_i || write_o && count_q == CountBits'(Pieces - 1)) count_q <= '0;
    else if (write_o) count_q <= count_q + 1'b1;
  end

  assign top_bit = DIGIT_BITS > 1 ? top_bit_i : '0;
  assign position = 32'(index_i) * (32'(top_bit) + 1);
  assign read_address_o = ADDRESS_BITS'(position / PIECE_BITS + 32'(step_i[0]));
  assign arrived = DIGIT_BITS'((step_i[1] ? {piece_i, PIECE_BITS'(0)} : {PIECE_BITS'(0), piece_i})
      >> position % PIECE_BITS) & ~({DIGIT_BITS{1'b1}} << top_bit << 1);

  always_ff @(posedge clk_i) begin
    if (!running_i) digit_o <= '0;
    else if (picks_i && step_i != '0) digit_o <= digit_o | arrived;
  end
endmodule
