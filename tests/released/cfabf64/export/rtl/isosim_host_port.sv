// Moves register values and the key between a word-wide host bus and the core.
module isosim_host_port #(
    parameter int WORD_BITS = 32,
    parameter int WIDTH = 64,
    parameter int KEY_BITS = 32,
    parameter int READ_LATENCY = 2
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    // One word enters the top of the buffer, and the lowest leaves.
    input  logic                 shift_i,
    input  logic                 shift_key_i,
    // The register file is being read. Its value arrives READ_LATENCY cycles later.
    input  logic                 load_i,
    input  logic [WORD_BITS-1:0] word_i,
    output logic [WORD_BITS-1:0] word_o,
    output logic                 loading_o,
    input  logic [    WIDTH-1:0] value_i,
    output logic [    WIDTH-1:0] value_o,
    output logic [ KEY_BITS-1:0] key_o
);
  localparam int BufferBits = (WIDTH + WORD_BITS - 1) / WORD_BITS * WORD_BITS;
  localparam int KeyBufferBits = (KEY_BITS + WORD_BITS - 1) / WORD_BITS * WORD_BITS;

  logic [BufferBits-1:0] buffer_q;
  logic [KeyBufferBits-1:0] key_q;
  logic [READ_LATENCY-1:0] loading_q;

  always_ff @(posedge clk_i) begin
    loading_q <= rst_i ? '0 : READ_LATENCY'({loading_q, load_i});
    if (loading_q[READ_LATENCY-1]) buffer_q <= BufferBits'(value_i);
    else if (shift_i) buffer_q <= BufferBits'({word_i, buffer_q} >> WORD_BITS);
    if (shift_key_i) key_q <= KeyBufferBits'({word_i, key_q} >> WORD_BITS);
  end

  assign word_o = buffer_q[WORD_BITS-1:0];
  assign loading_o = |loading_q;
  assign value_o = buffer_q[WIDTH-1:0];
  assign key_o = key_q[KEY_BITS-1:0];
endmodule
