// Remembers which write port wrote each register last, in flip-flops. It answers in the cycle of the
// address, which is in time to keep the other ports' RAMs from being read.
module isosim_early_writer_table #(
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter int READS = 4,
    parameter int WRITES = 2,
    parameter int MARK_BITS = 1
) (
    input  logic                           clk_i,
    input  logic [ READS*ADDRESS_BITS-1:0] read_addresses_i,
    output logic [    READS*MARK_BITS-1:0] writers_o,
    input  logic [             WRITES-1:0] write_i,
    input  logic [WRITES*ADDRESS_BITS-1:0] write_addresses_i
);
  // A mark is too narrow for a clock gate of its own, so those of a row share one.
  localparam int RowRegisters = 16;

  logic [DEPTH*MARK_BITS-1:0] marks;

  genvar first, register, port;
  generate
    for (first = 0; first < DEPTH; first = first + RowRegisters) begin : g_row
      logic is_written, row_clk;

      always_comb begin
        is_written = 1'b0;
        for (int writer = 0; writer < WRITES; writer = writer + 1)
          if (write_i[writer] && 32'(write_addresses_i[writer*ADDRESS_BITS+:ADDRESS_BITS])
              / RowRegisters == first / RowRegisters)
            is_written = 1'b1;
      end

      isosim_clock_gate u_gate (.clk_i, .enable_i(is_written), .clk_o(row_clk));

      for (register = first; register < DEPTH && register < first + RowRegisters;
           register = register + 1) begin : g_register
        // All RAMs start alike, so any mark would do. This one spares a simulator the unknown.
        logic [MARK_BITS-1:0] mark_q = '0;

        always @(posedge row_clk)
          for (int writer = 0; writer < WRITES; writer = writer + 1)
            if (write_i[writer] && write_addresses_i[writer*ADDRESS_BITS+:ADDRESS_BITS]
                == ADDRESS_BITS'(register))
              mark_q <= MARK_BITS'(writer);

        assign marks[register*MARK_BITS+:MARK_BITS] = mark_q;
      end
    end

    for (port = 0; port < READS; port = port + 1) begin : g_port
      isosim_selector #(
          .WIDTH(MARK_BITS),
          .OPTIONS(DEPTH),
          .CHOICE_BITS(ADDRESS_BITS)
      ) u_selector (
          .options_i(marks),
          .choice_i (read_addresses_i[port*ADDRESS_BITS+:ADDRESS_BITS]),
          .value_o  (writers_o[port*MARK_BITS+:MARK_BITS])
      );
    end
  endgenerate
endmodule
