// Register r lies in bank r mod BANKS. The even read ports share one copy of the banks, and the odd
// ones another. The compiler sees to it that no RAM is asked for two registers in one cycle.
module isosim_banked_storage #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter int READS = 4,
    parameter int WRITES = 2,
    // 2 or 4.
    parameter int BANKS = 2,
    parameter bit IN_LUTS = 0,
    // Bank n starts from the file of this name with ".n" after it.
    parameter FILE = ""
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
  localparam int BankBits = $clog2(BANKS);
  localparam int RowBits = ADDRESS_BITS - BankBits;
  localparam int Rows = (DEPTH + BANKS - 1) / BANKS;
  localparam int Copies = READS > 1 ? 2 : 1;

  logic [Copies*BANKS*WIDTH-1:0] values;

  genvar bank, copy, port;
  generate
    for (bank = 0; bank < BANKS; bank = bank + 1) begin : g_bank
      localparam File = {FILE, ".", 8'("0" + bank)};
      logic write;
      logic [RowBits-1:0] write_row;
      logic [WIDTH-1:0] value;

      isosim_bank_port #(
          .PORTS(WRITES),
          .ADDRESS_BITS(ADDRESS_BITS),
          .BANK_BITS(BankBits),
          .BANK(bank),
          .WIDTH(WIDTH)
      ) u_write_port (
          .enables_i(write_i),
          .addresses_i(write_addresses_i),
          .values_i(values_i),
          .enable_o(write),
          .row_o(write_row),
          .value_o(value)
      );

      for (copy = 0; copy < Copies; copy = copy + 1) begin : g_copy
        localparam logic [READS-1:0] Served = READS'(6'b010101 << copy);
        logic read, unused_value;
        logic [RowBits-1:0] read_row;

        isosim_bank_port #(
            .PORTS(READS),
            .ADDRESS_BITS(ADDRESS_BITS),
            .BANK_BITS(BankBits),
            .BANK(bank),
            .WIDTH(1),
            .FIRST(copy)
        ) u_read_port (
            .enables_i(read_i & Served),
            .addresses_i(read_addresses_i),
            .values_i(READS'(0)),
            .enable_o(read),
            .row_o(read_row),
            .value_o(unused_value)
        );

        isosim_bank_memory #(
            .WIDTH(WIDTH),
            .DEPTH(Rows),
            .ADDRESS_BITS(RowBits),
            .IN_LUTS(IN_LUTS),
            .FILE(File)
        ) u_copy (
            .clk_i(clk_i),
            .write_i(write),
            .write_address_i(write_row),
            .value_i(value),
            .read_i(read),
            .read_address_i(read_row),
            .value_o(values[(copy*BANKS+bank)*WIDTH+:WIDTH])
        );
      end

`ifndef SYNTHESIS
      // synthesis translate_off
      isosim_file_check #(.FILE(File), .WIDTH(WIDTH), .WORDS(Rows)) u_file_check ();
      // synthesis translate_on
`endif
    end

    for (port = 0; port < READS; port = port + 1) begin : g_port
      logic [BankBits-1:0] bank_q;

      always_ff @(posedge clk_i) bank_q <= read_addresses_i[port*ADDRESS_BITS+:BankBits];

      isosim_selector #(
          .WIDTH(WIDTH),
          .OPTIONS(BANKS),
          .CHOICE_BITS(BankBits)
      ) u_selector (
          .options_i(values[port%2*BANKS*WIDTH+:BANKS*WIDTH]),
          .choice_i (bank_q),
          .value_o  (values_o[port*WIDTH+:WIDTH])
      );
    end
  endgenerate
endmodule
