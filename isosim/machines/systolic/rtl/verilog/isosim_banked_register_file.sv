// A register file with four read ports and two write ports. Each write port has a bank of block
// RAM for each read port, and a table tells which port wrote a register last.
// A read takes two cycles, a write one.
module isosim_banked_register_file #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter FILE = ""
) (
    input  logic                      clk_i,
    // Read port 0 is in the low bits.
    input  logic [               3:0] read_i,
    input  logic [4*ADDRESS_BITS-1:0] read_addresses_i,
    output logic [       4*WIDTH-1:0] values_o,
    input  logic                      write_a_i,
    input  logic                      write_b_i,
    input  logic [  ADDRESS_BITS-1:0] address_a_i,
    input  logic [  ADDRESS_BITS-1:0] address_b_i,
    input  logic [         WIDTH-1:0] a_i,
    input  logic [         WIDTH-1:0] b_i
);
  // A register is in bank B if its two marks differ. So each port writes a table of its own, and
  // the tables fit in LUT RAM. They work one cycle behind the banks, from registered addresses.
  (* ram_style = "distributed" *) logic mark_a[0:DEPTH-1];
  (* ram_style = "distributed" *) logic mark_b[0:DEPTH-1];
  logic [ADDRESS_BITS-1:0] address_a_q, address_b_q;
  logic write_a_q, write_b_q;

  initial begin
    for (int register = 0; register < DEPTH; register = register + 1) begin
      mark_a[register] = 1'b0;
      mark_b[register] = 1'b0;
    end
  end

  always @(posedge clk_i) begin
    {write_a_q, address_a_q} <= {write_a_i, address_a_i};
    {write_b_q, address_b_q} <= {write_b_i, address_b_i};
    if (write_a_q) mark_a[address_a_q] <= mark_b[address_a_q];
    if (write_b_q) mark_b[address_b_q] <= !mark_a[address_b_q];
  end

  genvar port;
  generate
    for (port = 0; port < 4; port = port + 1) begin : g_port
      logic [ADDRESS_BITS-1:0] address, address_q;
      logic [WIDTH-1:0] a_q, b_q, value_q;
      logic read_q;

      assign address = read_addresses_i[port*ADDRESS_BITS+:ADDRESS_BITS];
      assign values_o[port*WIDTH+:WIDTH] = value_q;

      isosim_bank_memory #(
          .WIDTH(WIDTH),
          .DEPTH(DEPTH),
          .ADDRESS_BITS(ADDRESS_BITS),
          .FILE(FILE)
      ) u_bank_a (
          .clk_i(clk_i),
          .write_i(write_a_i),
          .write_address_i(address_a_i),
          .value_i(a_i),
          .read_i(read_i[port]),
          .read_address_i(address),
          .value_o(a_q)
      );

      isosim_bank_memory #(
          .WIDTH(WIDTH),
          .DEPTH(DEPTH),
          .ADDRESS_BITS(ADDRESS_BITS)
      ) u_bank_b (
          .clk_i(clk_i),
          .write_i(write_b_i),
          .write_address_i(address_b_i),
          .value_i(b_i),
          .read_i(read_i[port]),
          .read_address_i(address),
          .value_o(b_q)
      );

      always_ff @(posedge clk_i) begin
        {read_q, address_q} <= {read_i[port], address};
        if (read_q) value_q <= mark_a[address_q] != mark_b[address_q] ? b_q : a_q;
      end
    end
  endgenerate

`ifndef SYNTHESIS
  isosim_file_check #(.FILE(FILE), .WIDTH(WIDTH), .WORDS(DEPTH)) u_file_check ();
`endif
endmodule
