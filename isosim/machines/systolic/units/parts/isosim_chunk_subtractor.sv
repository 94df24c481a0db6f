// One cycle's subtraction, as a + ~b + carry. isosim_chunk_adder describes BLOCK_BITS.
module isosim_chunk_subtractor #(
    parameter int WIDTH = 256,
    parameter int BLOCK_BITS = 256
) (
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    input  logic             carry_i,
    output logic [WIDTH-1:0] difference_o,
    output logic             carry_o
);
  generate
    if (BLOCK_BITS >= WIDTH) begin : g_ripple
      // Written as a subtraction, the carry chain itself inverts b, which saves a gate a bit.
      logic unused_bit;

      assign {carry_o, difference_o, unused_bit} = {1'b1, a_i, carry_i} - {1'b0, b_i, 1'b1};
    end else begin : g_select
      isosim_chunk_adder #(
          .WIDTH(WIDTH),
          .BLOCK_BITS(BLOCK_BITS)
      ) u_adder (
          .a_i(a_i),
          .b_i(~b_i),
          .carry_i(carry_i),
          .sum_o(difference_o),
          .carry_o(carry_o)
      );
    end
  endgenerate
endmodule
