// Any port reaches any register: each write port has a RAM for each read port, and a table tells
// which port wrote a register last.
module isosim_copied_storage #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter int READS = 4,
    parameter int WRITES = 2,
    parameter bit IN_LUTS = 0,
    parameter FILE = ""
) (
    input  logic                           clk_i,
    // gated: // A read takes only the RAM that has its value. This reads them all, so that an erasure leaves no
    // gated: // secret in the output of one that is seldom read.
    // gated: input  logic                           flush_i,
    // isosim_register_file describes these. A value shows one cycle after its read.
    input  logic [              READS-1:0] read_i,
    input  logic [ READS*ADDRESS_BITS-1:0] read_addresses_i,
    output logic [        READS*WIDTH-1:0] values_o,
    input  logic [             WRITES-1:0] write_i,
    input  logic [WRITES*ADDRESS_BITS-1:0] write_addresses_i,
    input  logic [       WRITES*WIDTH-1:0] values_i
);
  localparam int MarkBits = WRITES > 1 ? $clog2(WRITES) : 1;

  // For each read port, the write port whose RAM has its value.
  logic [READS*MarkBits-1:0] writers;

  genvar reader, writer;
  generate
    if (WRITES > 1) begin : g_table
      isosim_writer_table #(  // gated: isosim_early_writer_table #(
          .DEPTH(DEPTH),
          .ADDRESS_BITS(ADDRESS_BITS),
          .READS(READS),
          .WRITES(WRITES),
          .MARK_BITS(MarkBits)
      ) u_table (
          .clk_i(clk_i),
          .read_addresses_i(read_addresses_i),
          .writers_o(writers),
          .write_i(write_i),
          .write_addresses_i(write_addresses_i)
      );
    end else begin : g_one_writer
      assign writers = '0;
    end

    for (reader = 0; reader < READS; reader = reader + 1) begin : g_reader
      logic [WRITES*WIDTH-1:0] copies;
      // gated: logic [MarkBits-1:0] writer_d, writer_q;
      // gated: assign writer_d = writers[reader*MarkBits+:MarkBits];
      // gated: always_ff @(posedge clk_i) if (read_i[reader]) writer_q <= writer_d;

      for (writer = 0; writer < WRITES; writer = writer + 1) begin : g_writer
      // gated:   // As for the selector, a number past the last stands for the last.
      // gated:   wire is_newest = writer < WRITES - 1 ? writer_d == MarkBits'(writer) : 32'(writer_d) + 1 > writer;
        isosim_bank_memory #(
            .WIDTH(WIDTH),
            .DEPTH(DEPTH),
            .ADDRESS_BITS(ADDRESS_BITS),
            .IN_LUTS(IN_LUTS),
            .FILE(FILE)
        ) u_copy (
            .clk_i(clk_i),
            .write_i(write_i[writer]),
            .write_address_i(write_addresses_i[writer*ADDRESS_BITS+:ADDRESS_BITS]),
            .value_i(values_i[writer*WIDTH+:WIDTH]),
            .read_i(read_i[reader]),  // gated: .read_i(read_i[reader] && is_newest || flush_i),
            .read_address_i(read_addresses_i[reader*ADDRESS_BITS+:ADDRESS_BITS]),
            .value_o(copies[writer*WIDTH+:WIDTH])
        );
      end

      isosim_selector #(
          .WIDTH(WIDTH),
          .OPTIONS(WRITES),
          .CHOICE_BITS(MarkBits)
      ) u_selector (
          .options_i(copies),
          .choice_i (writers[reader*MarkBits+:MarkBits]),  // gated: .choice_i (writer_q),
          .value_o  (values_o[reader*WIDTH+:WIDTH])
      );
    end
  endgenerate
endmodule
