// A pipeline register that a design may leave out.
module isosim_optional_register #(
    parameter int WIDTH = 8,
    parameter bit PRESENT = 1
) (
    input  logic             clk_i,
    input  logic [WIDTH-1:0] value_i,
    output logic [WIDTH-1:0] value_o
);
  generate
    if (PRESENT) begin : g_register
      always_ff @(posedge clk_i) value_o <= value_i;
    end else begin : g_wire
      logic unused_clk;

      assign unused_clk = clk_i;
      assign value_o = value_i;
    end
  endgenerate
endmodule
