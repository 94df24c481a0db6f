// Remembers which write port wrote each register last. It answers one cycle after the address.
//
// The answer is the exclusive or of one mark from each port. So each port writes a table of its
// own, and the tables fit in LUT RAM. They work one cycle behind, from registered addresses.
module isosim_writer_table #(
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
  // The write ports look the others' marks up too. They come first in these vectors.
  localparam int Lookups = WRITES + READS;

  logic [Lookups*ADDRESS_BITS-1:0] addresses_q;
  logic [WRITES-1:0] write_q;
  // Entry w is the exclusive or of the marks of the ports below w, for each lookup.
  wire [Lookups*MARK_BITS-1:0] marks[0:WRITES]  /*verilator split_var*/;

  always_ff @(posedge clk_i) begin
    addresses_q <= {read_addresses_i, write_addresses_i};
    write_q <= write_i;
  end

  assign marks[0]  = '0;
  assign writers_o = marks[WRITES][WRITES*MARK_BITS+:READS*MARK_BITS];

  genvar port, lookup;
  generate
    for (port = 0; port < WRITES; port = port + 1) begin : g_port
      (* ram_style = "distributed" *) logic [MARK_BITS-1:0] own[0:DEPTH-1];
      logic [Lookups*MARK_BITS-1:0] found;

      initial for (int register = 0; register < DEPTH; register = register + 1) own[register] = '0;

      // erasable: // The marks would keep the order of all earlier writes. So a write of port 0 alone,
      // erasable: // as each of the host's is, zeroes them all, which names that port just as well.
      // erasable: logic clears;
      // erasable: logic [ADDRESS_BITS-1:0] written;
      // erasable: assign clears = write_q == WRITES'(1);
      // erasable: assign written = addresses_q[(clears ? 0 : port*ADDRESS_BITS)+:ADDRESS_BITS];
      always @(posedge clk_i)
        if (write_q[port])  // erasable: if (write_q[port] || clears)
          own[addresses_q[port*ADDRESS_BITS+:ADDRESS_BITS]] <=  // erasable: own[written] <= clears ? '0 :
              MARK_BITS'(port) ^ marks[WRITES][port*MARK_BITS+:MARK_BITS];

      for (lookup = 0; lookup < Lookups; lookup = lookup + 1) begin : g_lookup
        assign found[lookup*MARK_BITS+:MARK_BITS] =
            lookup == port ? '0 : own[addresses_q[lookup*ADDRESS_BITS+:ADDRESS_BITS]];
      end

      assign marks[port+1] = marks[port] ^ found;
    end
  endgenerate
endmodule
