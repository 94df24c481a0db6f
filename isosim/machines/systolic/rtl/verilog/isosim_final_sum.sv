// Adds three numbers in one cycle: a row of full adders, then a carry-select adder.
module isosim_final_sum #(
    parameter int WIDTH = 128,
    parameter int BLOCK_BITS = 64
) (
    input  logic             clk_i,
    input  logic             enable_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    input  logic [WIDTH-1:0] c_i,
    output logic [WIDTH-1:0] sum_o
);
  logic [WIDTH-1:0] sum;
  logic unused_carry;

  isosim_chunk_adder #(
      .WIDTH(WIDTH),
      .BLOCK_BITS(BLOCK_BITS)
  ) u_adder (
      .a_i(a_i ^ b_i ^ c_i),
      .b_i((a_i & b_i | a_i & c_i | b_i & c_i) << 1),
      .carry_i(1'b0),
      .sum_o(sum),
      .carry_o(unused_carry)
  );

  always_ff @(posedge clk_i) if (enable_i) sum_o <= sum;
endmodule
