// The host port of a core with guard bits, and its way to the register file.
//
// A command first goes to a register, as it steers thousands of flip-flops all over the chip. The
// host does not see that delay, but for a longer load.
//
// The host names registers, of which a word has PARTS. A store to an even register clears the odd
// one, so that an element of GF(p) is a whole word. A store to an odd one keeps the even one.
module isosim_host_access #(
    parameter int DATA_BITS = 32,
    // Of one register.
    parameter int WIDTH = 64,
    // 1 or 2.
    parameter int PARTS = 2,
    // Of a word.
    parameter int ADDRESS_BITS = 8,
    parameter int KEY_BITS = 32,
    parameter int READ_LATENCY = 2
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    // isosim_host_port describes these.
    input  logic                    shift_i,
    input  logic                    shift_key_i,
    input  logic                    load_i,
    input  logic                    store_i,
    input  logic [   DATA_BITS-1:0] data_i,
    output logic [   DATA_BITS-1:0] data_o,
    output logic                    loading_o,
    output logic [    KEY_BITS-1:0] key_o,
    // What the register file is to do in the next cycle.
    output logic                    will_read_o,
    output logic                    will_write_o,
    output logic [ADDRESS_BITS-1:0] address_o,
    // In that cycle: whether the write leaves the even register alone, and its word. That is 0 in
    // every other cycle, so the write port ORs it in.
    output logic                    skips_even_o,
    output logic [ PARTS*WIDTH-1:0] word_o,
    input  logic [ PARTS*WIDTH-1:0] word_i
);
  localparam int BufferBits = (WIDTH + DATA_BITS - 1) / DATA_BITS * DATA_BITS;

  logic [BufferBits-1:0] buffer;
  logic [DATA_BITS-1:0] data_q, lowest;
  logic [WIDTH-1:0] stored_q, loaded;
  logic shift_q, shift_key_q, will_write_odd_q;
  // gated: logic must_clear_q;

  always_ff @(posedge clk_i) begin
    {shift_q, shift_key_q, data_q} <= {shift_i, shift_key_i, data_i};  // gated: {shift_q, shift_key_q} <= {shift_i, shift_key_i};
    // gated: if (shift_i || shift_key_i || load_i || store_i) data_q <= data_i;
    // gated: must_clear_q <= will_write_o || rst_i;
    {will_read_o, will_write_o} <= {load_i, store_i};
    will_write_odd_q <= PARTS == 2 && store_i && data_i[0];
    skips_even_o <= will_write_odd_q;
    // clocked while will_write_o || must_clear_q
    stored_q <= will_write_o ? buffer[WIDTH-1:0] : '0;
  end

  assign address_o = data_q[PARTS-1+:ADDRESS_BITS];
  // While a shift waits, the host is already shown its outcome.
  assign data_o = shift_q ? DATA_BITS'({data_q, buffer} >> DATA_BITS) : lowest;

  isosim_host_port #(
      .WORD_BITS(DATA_BITS),
      .WIDTH(BufferBits),
      .KEY_BITS(KEY_BITS),
      // The command's register, the address's, and for a word of two that of the selection.
      .READ_LATENCY(READ_LATENCY + 1 + PARTS)
  ) u_port (
      .clk_i(clk_i),
      .rst_i(rst_i),
      .shift_i(shift_q),
      .shift_key_i(shift_key_q),
      .load_i(load_i),
      .word_i(data_q),
      .word_o(lowest),
      .loading_o(loading_o),
      .value_i(BufferBits'(loaded)),
      .value_o(buffer),
      .key_o(key_o)
  );

  generate
    if (PARTS == 2) begin : g_pair
      // A flip-flop is cleared at no cost, and the OR shares its gate with the buffer.
      logic [WIDTH-1:0] stored_odd_q, loaded_even_q, loaded_odd_q;
      logic loads_odd_q, skips_even, skips_odd;

      isosim_local_flag u_skips_even (.clk_i, .flag_i(loads_odd_q), .flag_o(skips_even));
      isosim_local_flag u_skips_odd (.clk_i, .flag_i(!loads_odd_q), .flag_o(skips_odd));

      always_ff @(posedge clk_i) begin
        if (will_read_o) loads_odd_q <= data_q[0];
        // clocked while will_write_o || must_clear_q
        stored_odd_q  <= will_write_odd_q ? buffer[WIDTH-1:0] : '0;
        // gated: // An erasure loads nothing, so its stores overwrite these.
        // clocked while loading_o || will_write_o
        loaded_even_q <= skips_even ? '0 : word_i[0+:WIDTH];
        // clocked while loading_o || will_write_o
        loaded_odd_q  <= skips_odd ? '0 : word_i[WIDTH+:WIDTH];
      end

      assign word_o = {stored_odd_q, stored_q};
      assign loaded = loaded_even_q | loaded_odd_q;
    end else begin : g_single
      assign word_o = stored_q;
      assign loaded = word_i;
    end
  endgenerate
endmodule
