// The register file: a read takes LATENCY cycles, and a write one.
module isosim_register_file #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter int READS = 2,
    parameter int WRITES = 2,
    // 1 if reads and writes take turns on two ports, each of which has one address for both.
    parameter bit TAKES_TURNS = 1,
    parameter int LATENCY = 2,
    // See isosim_read_pipeline.
    parameter bit FORWARDING = 0,
    // With neither of these two, it is made of block RAM.
    parameter bit IN_LUTS = 0,
    parameter bit IN_FLIP_FLOPS = 0,
    // See isosim_banked_storage. With 1 it is made of copies.
    parameter int BANKS = 1,
    // What a RAM holds at power-up.
    parameter FILE = "",
    // See isosim_flip_flop_storage.
    // verilator lint_off UNUSEDPARAM
    parameter int FIRST_CONSTANT = 0,
    parameter int CONSTANTS = 0,
    parameter logic [CONSTANTS*WIDTH:0] VALUES = 0
    // verilator lint_on UNUSEDPARAM
) (
    input  logic                           clk_i,
    // gated: // verilator lint_off UNUSEDSIGNAL
    // gated: input  logic                           flush_i,  // See isosim_copied_storage.
    // gated: // verilator lint_on UNUSEDSIGNAL
    // Port 0 is in the low bits of each vector.
    input  logic [              READS-1:0] read_i,
    input  logic [ READS*ADDRESS_BITS-1:0] read_addresses_i,
    output logic [        READS*WIDTH-1:0] values_o,
    input  logic [             WRITES-1:0] write_i,
    input  logic [WRITES*ADDRESS_BITS-1:0] write_addresses_i,
    input  logic [       WRITES*WIDTH-1:0] values_i
);
  logic [ READS*WIDTH-1:0] stored;
  logic [WRITES*WIDTH-1:0] values_q;

  // clocked while |write_i
  always_ff @(posedge clk_i) values_q <= values_i;

  genvar port;
  generate
    if (IN_FLIP_FLOPS) begin : g_flip_flops
      isosim_flip_flop_storage #(
          .WIDTH(WIDTH),
          .DEPTH(DEPTH),
          .ADDRESS_BITS(ADDRESS_BITS),
          .READS(READS),
          .WRITES(WRITES),
          .FIRST_CONSTANT(FIRST_CONSTANT),
          .CONSTANTS(CONSTANTS),
          .VALUES(VALUES)
      ) u_flip_flops (
          .clk_i(clk_i),
          .read_i(read_i),
          .read_addresses_i(read_addresses_i),
          .values_o(stored),
          .write_i(write_i),
          .write_addresses_i(write_addresses_i),
          .values_i(values_i)
      );
    end else if (BANKS > 1) begin : g_banks
      isosim_banked_storage #(
          .WIDTH(WIDTH),
          .DEPTH(DEPTH),
          .ADDRESS_BITS(ADDRESS_BITS),
          .READS(READS),
          .WRITES(WRITES),
          .BANKS(BANKS),
          .IN_LUTS(IN_LUTS),
          .FILE(FILE)
      ) u_banks (
          .clk_i(clk_i),
          .read_i(read_i),
          .read_addresses_i(read_addresses_i),
          .values_o(stored),
          .write_i(write_i),
          .write_addresses_i(write_addresses_i),
          .values_i(values_i)
      );
    end else if (IN_LUTS || !TAKES_TURNS) begin : g_copies
      isosim_copied_storage #(
          .WIDTH(WIDTH),
          .DEPTH(DEPTH),
          .ADDRESS_BITS(ADDRESS_BITS),
          .READS(READS),
          .WRITES(WRITES),
          .IN_LUTS(IN_LUTS),
          .FILE(FILE)
      ) u_copies (
          .clk_i(clk_i),
          // gated: .flush_i(flush_i),
          .read_i(read_i),
          .read_addresses_i(read_addresses_i),
          .values_o(stored),
          .write_i(write_i),
          .write_addresses_i(write_addresses_i),
          .values_i(values_i)
      );
    end else begin : g_dual_port
      isosim_register_memory #(
          .WIDTH(WIDTH),
          .DEPTH(DEPTH),
          .ADDRESS_BITS(ADDRESS_BITS),
          .FILE(FILE)
      ) u_memory (
          .clk_i(clk_i),
          .read_i(read_i),
          .write_a_i(write_i[0]),
          .write_b_i(write_i[1]),
          .address_a_i(write_addresses_i[0+:ADDRESS_BITS]),
          .address_b_i(write_addresses_i[ADDRESS_BITS+:ADDRESS_BITS]),
          .a_i(values_i[0+:WIDTH]),
          .b_i(values_i[WIDTH+:WIDTH]),
          .a_o(stored[0+:WIDTH]),
          .b_o(stored[WIDTH+:WIDTH])
      );
    end

    for (port = 0; port < READS; port = port + 1) begin : g_port
      isosim_read_pipeline #(
          .WIDTH(WIDTH),
          .ADDRESS_BITS(ADDRESS_BITS),
          .WRITES(WRITES),
          .LATENCY(LATENCY),
          .FORWARDING(FORWARDING),
          .TAKES_TURNS(TAKES_TURNS)
      ) u_pipeline (
          .clk_i(clk_i),
          // gated: .read_i(read_i[port]),
          .address_i(read_addresses_i[port*ADDRESS_BITS+:ADDRESS_BITS]),
          .write_i(write_i),
          .write_addresses_i(write_addresses_i),
          .values_i(values_i),
          .earlier_values_i(values_q),
          .stored_i(stored[port*WIDTH+:WIDTH]),
          .value_o(values_o[port*WIDTH+:WIDTH])
      );
    end
  endgenerate

`ifndef SYNTHESIS
  // synthesis translate_off
  isosim_file_check #(.FILE(FILE), .WIDTH(WIDTH), .WORDS(DEPTH)) u_file_check ();
  // synthesis translate_on
`endif
endmodule
