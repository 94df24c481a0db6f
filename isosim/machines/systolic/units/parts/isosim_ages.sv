// Counts the cycles since each start. A reset forgets all starts.
module isosim_ages #(
    // At least 1.
    parameter int CYCLES = 3
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            start_i,
    // Bit t is high t cycles after a start.
    output logic [CYCLES:0] ages_o
);
  logic [CYCLES:1] ages_q;

  always_ff @(posedge clk_i) ages_q <= rst_i ? '0 : ages_o[CYCLES-1:0];
  assign ages_o = {ages_q, start_i};
endmodule
