// three_steps.sv
module three_steps #(
    parameter int WIDTH = 8,
    parameter logic [WIDTH-1:0] MODULUS = 1,
    parameter int R_BITS = 9
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             start_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    output logic [WIDTH-1:0] product_o
);
  localparam int Bits = WIDTH + R_BITS;

  // -1 / MODULUS modulo R, by Newton's method.
  function automatic logic [R_BITS-1:0] inverse(input logic [R_BITS-1:0] p);
    inverse = 1;
    for (int bits = 1; bits < R_BITS; bits = 2 * bits) inverse = inverse * (2 + p * inverse);
  endfunction

  localparam logic [R_BITS-1:0] Inverse = inverse(R_BITS'(MODULUS));
  logic [Bits-1:0] whole_q, waiting_q;
  logic [R_BITS-1:0] quotient_q;
  logic [1:0] busy_q;

  always_ff @(posedge clk_i) begin
    busy_q <= rst_i ? 2'b00 : {busy_q[0], start_i};
    whole_q <= Bits'(a_i) * Bits'(b_i);
    quotient_q <= whole_q[R_BITS-1:0] * Inverse;
    waiting_q <= whole_q;
    if (busy_q[1]) product_o <= WIDTH'((waiting_q + Bits'(quotient_q) * Bits'(MODULUS)) >> R_BITS);
  end
endmodule
