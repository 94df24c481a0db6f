// A value, CYCLES cycles after it came. Values come at least INTERVAL cycles apart, so one register
// can hold each for that long. With CYCLES above 0, a value may show up to INTERVAL - 1 cycles
// early, and then stays until the next one shows.
module isosim_wait #(
    parameter int WIDTH = 8,
    parameter int CYCLES = 3,
    parameter int INTERVAL = 1
) (
    // verilator lint_off UNUSEDSIGNAL
    input  logic             clk_i,
    // High when a value comes. With an INTERVAL of 1, one comes in every cycle.
    input  logic             valid_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic [WIDTH-1:0] value_i,
    output logic [WIDTH-1:0] value_o
);
  // verilator lint_off UNUSEDSIGNAL
  wire valids[0:CYCLES]  /*verilator split_var*/;
  // verilator lint_on UNUSEDSIGNAL
  wire [WIDTH-1:0] values[0:CYCLES]  /*verilator split_var*/;

  assign valids[0] = valid_i;
  assign values[0] = value_i;
  assign value_o   = values[CYCLES];

  genvar age;
  generate
    for (age = 0; age < CYCLES; age = age + 1) begin : g_age
      logic valid_q;

      always_ff @(posedge clk_i) valid_q <= valids[age];
      assign valids[age+1] = valid_q;

      if (age % INTERVAL == 0) begin : g_register
        logic [WIDTH-1:0] value_q;

        always_ff @(posedge clk_i) if (INTERVAL == 1 || valids[age]) value_q <= values[age];  // gated: always_ff @(posedge clk_i) if (valids[age]) value_q <= values[age];
        assign values[age+1] = value_q;
      end else begin : g_held
        assign values[age+1] = values[age];
      end
    end
  endgenerate
endmodule
