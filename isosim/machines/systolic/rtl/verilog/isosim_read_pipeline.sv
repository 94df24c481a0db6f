// The cycles of one read after its first. With FORWARDING, each write to the register that comes
// before the read ends replaces the value on its way.
module isosim_read_pipeline #(
    parameter int WIDTH = 64,
    parameter int ADDRESS_BITS = 8,
    parameter int WRITES = 2,
    parameter int LATENCY = 2,
    parameter bit FORWARDING = 0,
    // 1 if no write ever shares a cycle with the start of a read.
    parameter bit TAKES_TURNS = 0
) (
    // verilator lint_off UNUSEDSIGNAL
    input  logic                           clk_i,
    // In the read's first cycle.
    // gated: input  logic                           read_i,
    input  logic [       ADDRESS_BITS-1:0] address_i,
    input  logic [             WRITES-1:0] write_i,
    input  logic [WRITES*ADDRESS_BITS-1:0] write_addresses_i,
    input  logic [       WRITES*WIDTH-1:0] values_i,
    // Those of the cycle before.
    input  logic [       WRITES*WIDTH-1:0] earlier_values_i,
    // verilator lint_on UNUSEDSIGNAL
    // What the storage gives, in the read's second cycle.
    input  logic [              WIDTH-1:0] stored_i,
    output logic [              WIDTH-1:0] value_o
);
  // Entry t of each is there t cycles after the read's first.
  wire [WIDTH-1:0] values[1:LATENCY]  /*verilator split_var*/;
  // verilator lint_off UNUSEDSIGNAL
  wire [ADDRESS_BITS-1:0] addresses[0:LATENCY];
  // gated: logic [LATENCY:1] reading_q;
  // gated: wire [LATENCY:0] reading = {reading_q, read_i};
  // verilator lint_on UNUSEDSIGNAL

  assign addresses[0] = address_i;
  // gated: always_ff @(posedge clk_i) reading_q <= reading[LATENCY-1:0];
  assign value_o = values[LATENCY];

  genvar age, port;
  generate
    for (age = 0; age < LATENCY; age = age + 1) begin : g_age
      localparam bit Forwards = FORWARDING && !(TAKES_TURNS && age == 0);
      logic [ADDRESS_BITS-1:0] address_q;
      wire [WIDTH-1:0] newest[0:WRITES]  /*verilator split_var*/;

      // clocked while reading[age]
      always_ff @(posedge clk_i) address_q <= addresses[age];
      assign addresses[age+1] = address_q;

      for (port = 0; port < WRITES; port = port + 1) begin : g_port
        logic hit;

        assign hit = Forwards && write_i[port]
            && write_addresses_i[port*ADDRESS_BITS+:ADDRESS_BITS] == addresses[age];

        if (age == 0) begin : g_behind_storage
          // The storage's own register lies in this cycle, so the selection comes after it.
          logic hit_q;

          always_ff @(posedge clk_i) hit_q <= hit;
          assign newest[port+1] = Forwards && hit_q ? earlier_values_i[port*WIDTH+:WIDTH]
              : newest[port];
        end else begin : g_before_register
          assign newest[port+1] = hit ? values_i[port*WIDTH+:WIDTH] : newest[port];
        end
      end

      if (age == 0) begin : g_stored
        assign newest[0] = stored_i;
        assign values[1] = newest[WRITES];
      end else begin : g_held
        logic [WIDTH-1:0] value_q;

        assign newest[0] = values[age];
        // clocked while reading[age]
        always_ff @(posedge clk_i) value_q <= newest[WRITES];
        assign values[age+1] = value_q;
      end
    end
  endgenerate
endmodule
