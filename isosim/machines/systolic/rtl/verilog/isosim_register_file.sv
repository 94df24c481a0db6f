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
  (* ram_style = "block" *) logic [WIDTH-1:0] registers[0:DEPTH-1];
  logic [WIDTH-1:0] a_q, b_q;

  initial if (FILE != "") $readmemh(FILE, registers);

  // A block for each port, so that neither write has priority. always_ff would forbid that.
  always @(posedge clk_i) begin
    if (write_a_i) registers[address_a_i] <= a_i;
    else if (read_i) a_q <= registers[address_a_i];
  end

  always @(posedge clk_i) begin
    if (write_b_i) registers[address_b_i] <= b_i;
    else if (read_i) b_q <= registers[address_b_i];
  end

  always_ff @(posedge clk_i) begin
    a_o <= a_q;
    b_o <= b_q;
  end

`ifndef SYNTHESIS
  isosim_file_check #(.FILE(FILE), .WIDTH(WIDTH), .WORDS(DEPTH)) u_file_check ();
`endif
endmodule
