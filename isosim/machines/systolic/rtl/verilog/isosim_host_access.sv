// The host's way to the register file of a core with guard bits. Its commands act a cycle late.
//
// The host names registers, of which a word has PARTS. A store to an even register clears the odd
// one, so that an element of GF(p) is a whole word. A store to an odd one keeps the even one.
module isosim_host_access #(
    // Of one register.
    parameter int WIDTH = 64,
    // 1 or 2.
    parameter int PARTS = 2,
    // Of a word.
    parameter int ADDRESS_BITS = 8
) (
    input  logic                          clk_i,
    input  logic                          load_i,
    input  logic                          store_i,
    input  logic [ADDRESS_BITS+PARTS-2:0] register_i,
    input  logic [             WIDTH-1:0] value_i,
    output logic                          reads_o,
    output logic                          writes_o,
    output logic [      ADDRESS_BITS-1:0] address_o,
    // Whether this write leaves the even register alone.
    output logic                          skips_even_o,
    // It is 0 unless it is written, so the write port ORs it in.
    output logic [       PARTS*WIDTH-1:0] word_o,
    // The word that was read, and PARTS - 1 cycles later the register that was asked for.
    input  logic [       PARTS*WIDTH-1:0] word_i,
    output logic [             WIDTH-1:0] value_o
);
  logic [WIDTH-1:0] stored_q;
  logic is_odd;

  assign is_odd = PARTS == 2 && register_i[0];

  always_ff @(posedge clk_i) begin
    {reads_o, writes_o, skips_even_o} <= {load_i, store_i, store_i && is_odd};
    address_o <= register_i[PARTS-1+:ADDRESS_BITS];
    stored_q <= store_i ? value_i : '0;
  end

  generate
    if (PARTS == 2) begin : g_pair
      // A flip-flop is cleared at no cost, and the OR shares its gate with the host's buffer.
      logic [WIDTH-1:0] stored_odd_q, loaded_even_q, loaded_odd_q;
      logic loads_odd_q;

      always_ff @(posedge clk_i) begin
        if (load_i) loads_odd_q <= is_odd;
        stored_odd_q  <= store_i && is_odd ? value_i : '0;
        loaded_even_q <= loads_odd_q ? '0 : word_i[0+:WIDTH];
        loaded_odd_q  <= loads_odd_q ? word_i[WIDTH+:WIDTH] : '0;
      end

      assign word_o  = {stored_odd_q, stored_q};
      assign value_o = loaded_even_q | loaded_odd_q;
    end else begin : g_single
      assign word_o  = stored_q;
      assign value_o = word_i;
    end
  endgenerate
endmodule
