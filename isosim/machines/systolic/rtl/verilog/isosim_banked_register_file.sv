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
  // the tables fit in LUT RAM.
  logic mark_a[0:DEPTH-1], mark_b[0:DEPTH-1];

  initial begin
    for (int register = 0; register < DEPTH; register = register + 1) begin
      mark_a[register] = 1'b0;
      mark_b[register] = 1'b0;
    end
  end

  always @(posedge clk_i) begin
    if (write_a_i) mark_a[address_a_i] <= mark_b[address_a_i];
    if (write_b_i) mark_b[address_b_i] <= !mark_a[address_b_i];
  end

  genvar port;
  for (port = 0; port < 4; port = port + 1) begin : g_port
    (* ram_style = "block" *) logic [WIDTH-1:0] bank_a[0:DEPTH-1];
    (* ram_style = "block" *) logic [WIDTH-1:0] bank_b[0:DEPTH-1];
    logic [ADDRESS_BITS-1:0] address;
    logic [WIDTH-1:0] a_q, b_q, value_q;
    logic in_b_q;

    initial if (FILE != "") $readmemh(FILE, bank_a);

    assign address = read_addresses_i[port*ADDRESS_BITS+:ADDRESS_BITS];
    assign values_o[port*WIDTH+:WIDTH] = value_q;

    always @(posedge clk_i) begin
      if (write_a_i) bank_a[address_a_i] <= a_i;
      if (write_b_i) bank_b[address_b_i] <= b_i;
      if (read_i[port]) begin
        a_q <= bank_a[address];
        b_q <= bank_b[address];
        in_b_q <= mark_a[address] != mark_b[address];
      end
      value_q <= in_b_q ? b_q : a_q;
    end
  end

`ifndef SYNTHESIS
  isosim_file_check #(.FILE(FILE), .WIDTH(WIDTH), .WORDS(DEPTH)) u_file_check ();
`endif
endmodule
