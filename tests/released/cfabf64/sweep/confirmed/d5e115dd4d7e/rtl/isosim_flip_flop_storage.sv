// Each register is a row of flip-flops, which any port reaches. A constant is only wires.
module isosim_flip_flop_storage #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter int READS = 4,
    parameter int WRITES = 2,
    // So many registers from this one up are constants. The first is in the low bits of VALUES.
    parameter int FIRST_CONSTANT = 0,
    parameter int CONSTANTS = 0,
    parameter logic [CONSTANTS*WIDTH:0] VALUES = 0
) (
    input  logic                           clk_i,
    // isosim_register_file describes these. A value shows one cycle after its read.
    input  logic [              READS-1:0] read_i,
    input  logic [ READS*ADDRESS_BITS-1:0] read_addresses_i,
    output logic [        READS*WIDTH-1:0] values_o,
    input  logic [             WRITES-1:0] write_i,
    input  logic [WRITES*ADDRESS_BITS-1:0] write_addresses_i,
    input  logic [       WRITES*WIDTH-1:0] values_i
);
  logic [DEPTH*WIDTH-1:0] registers;

  genvar register, port;
  generate
    for (register = 0; register < DEPTH; register = register + 1) begin : g_register
      localparam int Constant = register - FIRST_CONSTANT;

      if (Constant >= 0 && Constant < CONSTANTS) begin : g_constant
        assign registers[register*WIDTH+:WIDTH] = VALUES[Constant*WIDTH+:WIDTH];
      end else begin : g_variable
        logic [WIDTH-1:0] value_q;

        always_ff @(posedge clk_i)
          for (int writer = 0; writer < WRITES; writer = writer + 1)
            if (write_i[writer] && write_addresses_i[writer*ADDRESS_BITS+:ADDRESS_BITS]
                == ADDRESS_BITS'(register))
              value_q <= values_i[writer*WIDTH+:WIDTH];

        assign registers[register*WIDTH+:WIDTH] = value_q;
      end
    end

    for (port = 0; port < READS; port = port + 1) begin : g_port
      logic [WIDTH-1:0] value, value_q;

      isosim_selector #(
          .WIDTH(WIDTH),
          .OPTIONS(DEPTH),
          .CHOICE_BITS(ADDRESS_BITS)
      ) u_selector (
          .options_i(registers),
          .choice_i (read_addresses_i[port*ADDRESS_BITS+:ADDRESS_BITS]),
          .value_o  (value)
      );

      always_ff @(posedge clk_i) if (read_i[port]) value_q <= value;
      assign values_o[port*WIDTH+:WIDTH] = value_q;
    end
  endgenerate
endmodule
