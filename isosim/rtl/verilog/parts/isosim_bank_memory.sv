// A RAM with one write port and one read port, of which a file with more ports is made.
module isosim_bank_memory #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    // 1 builds it from LUTs, and 0 from block RAM.
    parameter bit IN_LUTS = 0,
    parameter FILE = ""
) (
    input  logic                    clk_i,
    input  logic                    write_i,
    input  logic [ADDRESS_BITS-1:0] write_address_i,
    input  logic [       WIDTH-1:0] value_i,
    input  logic                    read_i,
    input  logic [ADDRESS_BITS-1:0] read_address_i,
    output logic [       WIDTH-1:0] value_o
);
  // What is read in the cycle in which it is written is never used, which no_rw_check tells Yosys.
  generate
    if (IN_LUTS) begin : g_luts
      (* ram_style = "distributed", no_rw_check *) logic [WIDTH-1:0] registers[0:DEPTH-1];

      initial if (FILE != "") $readmemh(FILE, registers);

      always @(posedge clk_i) begin
        if (write_i) registers[write_address_i] <= value_i;
        if (read_i) value_o <= registers[read_address_i];
      end
    end else begin : g_block
      (* ram_style = "block", no_rw_check *) logic [WIDTH-1:0] registers[0:DEPTH-1];

      initial if (FILE != "") $readmemh(FILE, registers);

      always @(posedge clk_i) begin
        if (write_i) registers[write_address_i] <= value_i;
        if (read_i) value_o <= registers[read_address_i];
      end
    end
  endgenerate
endmodule
