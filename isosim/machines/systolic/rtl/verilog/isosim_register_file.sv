// True dual-port block RAM with an output register: a read takes two cycles, a write one.
module isosim_register_file #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = 8,
    parameter FILE = ""
) (
    input  logic                    clk_i,
    input  logic                    read_i,
    input  logic                    write_a_i,
    input  logic                    write_b_i,
    input  logic [ADDRESS_BITS-1:0] address_a_i,
    input  logic [ADDRESS_BITS-1:0] address_b_i,
    input  logic [       WIDTH-1:0] a_i,
    input  logic [       WIDTH-1:0] b_i,
    output logic [       WIDTH-1:0] a_o,
    output logic [       WIDTH-1:0] b_o
);
  logic [WIDTH-1:0] a_q, b_q;

  isosim_register_memory #(
      .WIDTH(WIDTH),
      .DEPTH(DEPTH),
      .ADDRESS_BITS(ADDRESS_BITS),
      .FILE(FILE)
  ) u_memory (
      .clk_i(clk_i),
      .read_i(read_i),
      .write_a_i(write_a_i),
      .write_b_i(write_b_i),
      .address_a_i(address_a_i),
      .address_b_i(address_b_i),
      .a_i(a_i),
      .b_i(b_i),
      .a_o(a_q),
      .b_o(b_q)
  );

  always_ff @(posedge clk_i) begin
    a_o <= a_q;
    b_o <= b_q;
  end

`ifndef SYNTHESIS
  isosim_file_check #(.FILE(FILE), .WIDTH(WIDTH), .WORDS(DEPTH)) u_file_check ();
`endif
endmodule
