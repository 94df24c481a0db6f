// Shows a value for one cycle, CYCLES cycles after it came. Values come at least INTERVAL cycles
// apart, so one register can hold each for that long.
module isosim_delay #(
    parameter int WIDTH = 8,
    parameter int CYCLES = 3,
    parameter int INTERVAL = 1
) (
    input  logic              clk_i,
    // Bit t is high t cycles after the value came.
    input  logic [CYCLES-1:0] age_i,
    input  logic [ WIDTH-1:0] value_i,
    output logic [ WIDTH-1:0] value_o
);
  localparam int Registers = (CYCLES + INTERVAL - 1) / INTERVAL;

  wire [WIDTH-1:0] values[0:Registers];

  assign values[0] = value_i;
  assign value_o   = values[Registers];

  genvar register;
  generate
    for (register = 0; register < Registers; register = register + 1) begin : g_register
      logic [WIDTH-1:0] value_q;

      always_ff @(posedge clk_i) if (age_i[register*INTERVAL]) value_q <= values[register];
      assign values[register+1] = value_q;
    end
  endgenerate
endmodule
