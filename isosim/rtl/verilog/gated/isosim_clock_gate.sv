// Passes on the clock's edge at the end of each cycle in which enable_i is high. The latch holds the
// enable while the clock is high, so that no pulse is cut short. Synthesis takes the library's cell.
module isosim_clock_gate (
    input  logic clk_i,
    input  logic enable_i,
    output logic clk_o
);
  logic is_open;

  always_latch if (!clk_i) is_open = enable_i;
  assign clk_o = clk_i & is_open;
endmodule
