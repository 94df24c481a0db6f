// The digits of one core's scalar: a small RAM with one write port and one read port.
module isosim_digit_memory #(
    parameter int WIDTH = 4,
    parameter int DEPTH = 65,
    parameter int ADDRESS_BITS = 7
) (
    input  logic                    clk_i,
    input  logic                    write_i,
    input  logic [ADDRESS_BITS-1:0] write_address_i,
    input  logic [       WIDTH-1:0] digit_i,
    input  logic [ADDRESS_BITS-1:0] read_address_i,
    output logic [       WIDTH-1:0] digit_o
);
  logic [WIDTH-1:0] digits[0:DEPTH-1];

  always_ff @(posedge clk_i) begin
    if (write_i) digits[write_address_i] <= digit_i;
    digit_o <= digits[read_address_i];
  end
endmodule
