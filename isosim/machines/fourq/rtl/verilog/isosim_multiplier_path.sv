// The product of two 127-bit values, as four partial products of 64 × 64 bits (Järvinen et al.
// 2016, section 3). They are summed in the upper half of a 256-bit accumulator, which moves down.
//
// A partial product takes the accumulator's commands with it. If it starts in cycle t, it is added
// in cycle t + 8. The accumulator may be cleared in the cycle before, and shifted in the one after.
module isosim_multiplier_path (
    input  logic         clk_i,
    input  logic         load_i,
    input  logic [126:0] a_i,
    input  logic [126:0] b_i,
    // A partial product starts. The flags below it are low in any other cycle.
    input  logic         start_i,
    input  logic         high_a_i,
    input  logic         high_b_i,
    input  logic         clears_first_i,
    input  logic         shifts_after_i,
    output logic [253:0] product_o
);
  localparam int Adds = 8;

  logic [127:0] a_q, b_q, partial, upper_q, lower_q;
  logic [63:0] limb_a_q, limb_b_q;
  logic high_a_q, high_b_q;
  // Bit t is the command of the partial product that started t cycles ago.
  logic [Adds-1:1] clear_q;
  logic [Adds:1] add_q;
  logic [Adds+1:1] shift_q;

  // No word both starts a partial product and loads, so the operands outlast a start by a cycle.
  // Picking the limbs only then saves a stage of 128 flip-flops.
  always_ff @(posedge clk_i) begin
    if (load_i) {a_q, b_q} <= {1'b0, a_i, 1'b0, b_i};
    {high_a_q, high_b_q} <= {high_a_i, high_b_i};
    // clocked while add_q[1]
    limb_a_q <= high_a_q ? a_q[127:64] : a_q[63:0];
    // clocked while add_q[1]
    limb_b_q <= high_b_q ? b_q[127:64] : b_q[63:0];
  end

  // clocked while |add_q[Adds-1:2]
  isosim_limb_product u_limb_product (
      .clk_i(clk_i),
      .a_i(limb_a_q),
      .b_i(limb_b_q),
      .product_o(partial)
  );

  always_ff @(posedge clk_i) begin
    clear_q <= {clear_q[Adds-2:1], clears_first_i};
    add_q   <= {add_q[Adds-1:1], start_i};
    shift_q <= {shift_q[Adds:1], shifts_after_i};

    if (clear_q[Adds-1]) upper_q <= '0;
    else if (shift_q[Adds+1]) upper_q <= upper_q >> 64;
    else if (add_q[Adds]) upper_q <= upper_q + partial;
    // Two shifts replace all of the lower half, so it needs no clearing.
    if (shift_q[Adds+1]) lower_q <= {upper_q[63:0], lower_q[127:64]};
  end

  assign product_o = {upper_q[125:0], lower_q};
endmodule
