// One cycle's product of up to 51 by up to 24 bits, on a cascade of up to three DSP blocks.
//
// The hierarchy is kept so that synthesis cannot see a constant factor, and gives every product
// its DSP blocks.
(* keep_hierarchy = "yes" *)
module isosim_dsp_chain #(
    parameter int LONG_BITS  = 51,
    parameter int SHORT_BITS = 24
) (
    input  logic                            clk_i,
    input  logic [           LONG_BITS-1:0] long_i,
    input  logic [          SHORT_BITS-1:0] short_i,
    output logic [LONG_BITS+SHORT_BITS-1:0] product_o
);
  // A block passes its sum to the next one shifted down by this much.
  localparam int Step = 17;
  localparam int Blocks = (LONG_BITS + Step - 1) / Step;

  wire [SHORT_BITS-1:0] passed[0:Blocks]  /*verilator split_var*/;
  logic [LONG_BITS-1:0] low;

  assign passed[0] = '0;

  genvar block;
  for (block = 0; block < Blocks; block = block + 1) begin : g_block
    localparam int Low = block * Step;
    localparam int Bits = LONG_BITS - Low < Step ? LONG_BITS - Low : Step;
    logic [Bits+SHORT_BITS-1:0] product;

    assign product = long_i[Low+:Bits] * short_i;
    assign {passed[block+1], low[Low+:Bits]} = product + (Bits + SHORT_BITS)'(passed[block]);
  end

  always_ff @(posedge clk_i) product_o <= {passed[Blocks], low};
endmodule
