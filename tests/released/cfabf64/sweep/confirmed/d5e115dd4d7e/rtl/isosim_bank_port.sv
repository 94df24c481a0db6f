// Connects one bank to whichever of several ports names one of its registers.
module isosim_bank_port #(
    parameter int PORTS = 2,
    parameter int ADDRESS_BITS = 8,
    // The low bits of an address are its bank, and the others its row.
    parameter int BANK_BITS = 1,
    parameter int BANK = 0,
    parameter int WIDTH = 64,
    // The port that is connected while none asks.
    parameter int FIRST = 0
) (
    input  logic [                 PORTS-1:0] enables_i,
    input  logic [    PORTS*ADDRESS_BITS-1:0] addresses_i,
    input  logic [           PORTS*WIDTH-1:0] values_i,
    output logic                              enable_o,
    output logic [ADDRESS_BITS-BANK_BITS-1:0] row_o,
    output logic [                 WIDTH-1:0] value_o
);
  localparam int RowBits = ADDRESS_BITS - BANK_BITS;

  logic [PORTS-1:0] asks;
  wire [RowBits+WIDTH-1:0] chosen[0:PORTS]  /*verilator split_var*/;

  assign chosen[0] = {addresses_i[FIRST*ADDRESS_BITS+BANK_BITS+:RowBits], values_i[FIRST*WIDTH+:WIDTH]};
  assign {row_o, value_o} = chosen[PORTS];
  assign enable_o = |asks;

  genvar port;
  generate
    for (port = 0; port < PORTS; port = port + 1) begin : g_port
      logic [RowBits-1:0] row;
      logic [BANK_BITS-1:0] bank;

      assign {row, bank} = addresses_i[port*ADDRESS_BITS+:ADDRESS_BITS];
      assign asks[port] = enables_i[port] && bank == BANK_BITS'(BANK);
      assign chosen[port+1] = asks[port] ? {row, values_i[port*WIDTH+:WIDTH]} : chosen[port];
    end
  endgenerate
endmodule
