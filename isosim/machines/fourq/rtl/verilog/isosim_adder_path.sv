// Adds and subtracts modulo p = 2^127 − 1 (Järvinen et al. 2016, section 3). Values run from 0 to p.
//
// As 2^127 ≡ 1, a second pass reduces a result: it adds the carry, or subtracts the borrow. For the
// same reason, a product is congruent to the sum of its two halves.
module isosim_adder_path (
    input  logic         clk_i,
    input  logic         load_i,
    input  logic [126:0] a_i,
    input  logic [126:0] b_i,
    input  logic [253:0] product_i,
    // The result register takes a value.
    input  logic         enable_i,
    // The operands are the input registers, except as these say. A reduction goes on from the
    // result, and subtract_i is that of the pass before it.
    input  logic         from_result_i,
    input  logic         fold_i,
    input  logic         reduce_i,
    input  logic         subtract_i,
    output logic [126:0] result_o
);
  logic [126:0] a_q, b_q, left, right;
  logic [127:0] sum;
  logic carry_q, carry, unused_bit;

  assign left  = fold_i ? product_i[126:0] : from_result_i ? result_o : a_q;
  assign right = (fold_i ? product_i[253:127] : reduce_i ? '0 : b_q) ^ {127{subtract_i}};
  // A subtraction adds the complement and 1. It leaves a carry exactly if it did not borrow.
  assign carry = reduce_i ? carry_q : subtract_i;
  // The carry enters through a spare low bit, so that all of this is one addition.
  assign {sum, unused_bit} = {1'b0, left, 1'b1} + {1'b0, right, carry};

  always_ff @(posedge clk_i) begin
    if (load_i) {a_q, b_q} <= {a_i, b_i};
    if (enable_i) {carry_q, result_o} <= sum;
  end
endmodule
