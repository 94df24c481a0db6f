// Redirects the lowest 2^LOW_BITS addresses to the registers that the scalar's digit picks.
module isosim_address_recoder #(
    parameter int DIGIT_BITS = 1,
    parameter int LOW_BITS = 1,
    // A byte for each digit and low address. Those of digit 0 are the lowest.
    parameter logic [8*2**(DIGIT_BITS+LOW_BITS)-1:0] REGISTERS = '0
) (
    input  logic [DIGIT_BITS-1:0] digit_i,
    input  logic [           7:0] address_i,
    output logic [           7:0] address_o
);
  logic [7:0] picked;

  assign picked = REGISTERS[{digit_i, address_i[LOW_BITS-1:0], 3'b000}+:8];
  assign address_o = address_i >> LOW_BITS == 8'd0 ? picked : address_i;
endmodule
