// The sponge of SHAKE256 (FIPS 202), with one slice of Keccak-f[1600] a cycle. The host pads.
//
// The host shifts a block of 1,088 bits in, lowest word first, and asks for a permutation. That
// adds the block to the state, and is then busy for 3,137 cycles. It leaves the first 1,088 bits of
// the new state in the block, from where the host shifts them out.
//
// Each of the 25 lanes is a shift register, so no bit of the state needs a gate. A slice is one bit
// of each lane. A permutation is 49 turns of 64 cycles. In an even turn the slices pass the gates
// of pi, chi and iota, and of the next round's theta. In an odd turn, rho rotates each lane alone.
module isosim_keccak #(
    parameter int WORD_BITS = 32
) (
    input  logic                 clk_i,
    // Makes the state and the block zero, and stops a permutation.
    input  logic                 clear_i,
    // One word enters the top of the block, and the lowest leaves.
    input  logic                 shift_i,
    input  logic                 permute_i,
    input  logic [WORD_BITS-1:0] word_i,
    output logic [WORD_BITS-1:0] word_o,
    output logic                 busy_o
);
  localparam int RateLanes = 17, Rounds = 24;
  // How far rho rotates each lane. Lane x + 5y is at bit 64 (x + 5y), and lane 0 is written last.
  localparam logic [25*8-1:0] Rotations = {
    8'd14, 8'd56, 8'd61, 8'd02, 8'd18,
    8'd08, 8'd21, 8'd15, 8'd45, 8'd41,
    8'd39, 8'd25, 8'd43, 8'd10, 8'd03,
    8'd20, 8'd55, 8'd06, 8'd44, 8'd36,
    8'd27, 8'd28, 8'd62, 8'd01, 8'd00
  };

  logic [RateLanes*64-1:0] block_q, block_by_slices;
  logic [5:0] turn_q, slice_q;
  logic [7:0] constant_bits_q;
  logic [WORD_BITS-1:0] word_q;
  logic clears_q, shifts_block_q, permutes_q, absorbs_q, is_last_turn_q, takes_constant_q,
      ends_turn, rotates;

  assign ends_turn = &slice_q;
  assign rotates = turn_q[0];

  // The host's commands reach the state and the block a cycle late, from registers of their own.
  always_ff @(posedge clk_i) {clears_q, shifts_block_q, word_q} <= {clear_i, shift_i, word_i};

  always_ff @(posedge clk_i) begin
    {turn_q, slice_q} <= permutes_q ? {turn_q, slice_q} + 1'b1 : '0;
    if (!permutes_q) {absorbs_q, is_last_turn_q} <= 2'b10;
    else if (ends_turn) {absorbs_q, is_last_turn_q} <= {1'b0, turn_q == 6'(2 * Rounds - 1)};
    permutes_q <= busy_o && !clears_q && !(is_last_turn_q && ends_turn);
    busy_o <= !clear_i && (busy_o ? !(is_last_turn_q && ends_turn) : permute_i);

    // A round constant has a bit of the shift register x^8 + x^6 + x^5 + x^4 + 1 at each 2^n - 1.
    takes_constant_q <= rotates ? ends_turn : !absorbs_q && !ends_turn
        && ((slice_q + 6'd1) & (slice_q + 6'd2)) == '0;
    if (!permutes_q) constant_bits_q <= 8'd1;
    else if (takes_constant_q)
      constant_bits_q <= {constant_bits_q[6:0], 1'b0} ^ (constant_bits_q[7] ? 8'h71 : 8'h00);
  end

  // The slice at the low end of the lanes, and what the gates make of it.
  logic [24:0] slice, block_slice, moved, mixed, before_theta;
  logic [4:0] parities, earlier_parities_q;

  assign before_theta = absorbs_q ? slice ^ block_slice
      : mixed ^ 25'(takes_constant_q && constant_bits_q[0]);
  assign parities = is_last_turn_q ? '0 : before_theta[0+:5] ^ before_theta[5+:5]
      ^ before_theta[10+:5] ^ before_theta[15+:5] ^ before_theta[20+:5];

  always_ff @(posedge clk_i) earlier_parities_q <= permutes_q && !rotates ? parities : '0;

  genvar lane;
  generate
    for (lane = 0; lane < 25; lane = lane + 1) begin : g_lane
      localparam int X = lane % 5, Y = lane / 5;
      // A rotation up by r is one down by 64 - r.
      localparam int Shifts = (64 - 32'(Rotations[8*lane+:8])) % 64;

      logic [63:0] bits_q;
      logic shifts_q, entering, completion;

      assign slice[lane] = bits_q[0];
      assign moved[Y+5*((2*X+3*Y)%5)] = slice[lane];
      assign mixed[lane] = moved[lane] ^ (!moved[(X+1)%5+5*Y] && moved[(X+2)%5+5*Y]);
      assign entering = rotates ? slice[lane]
          : before_theta[lane] ^ parities[(X+4)%5] ^ earlier_parities_q[(X+1)%5];
      // Theta gives slice 0 a parity of slice 63. That is known when slice 0 is at the low end.
      assign completion = ends_turn && !rotates && parities[(X+1)%5];

      always_ff @(posedge clk_i) begin
        if (clears_q) shifts_q <= 1'b0;
        else if (!permutes_q) shifts_q <= busy_o;
        else if (ends_turn) shifts_q <= rotates || !is_last_turn_q && Shifts > 0;
        else if (rotates && slice_q == 6'(Shifts - 1)) shifts_q <= 1'b0;

        if (clears_q) bits_q <= '0;
        else if (shifts_q) bits_q <= {entering, bits_q[63:2], bits_q[1] ^ completion};
      end

      if (lane < RateLanes) begin : g_rate
        assign block_slice[lane] = block_q[64*lane];
        assign block_by_slices[64*lane+:64] = {before_theta[lane], block_q[64*lane+1+:63]};
      end else begin : g_capacity
        assign block_slice[lane] = 1'b0;
      end
    end
  endgenerate

  // The block moves with the slices. It gives its own in the first turn, and keeps the last turn's.
  always_ff @(posedge clk_i) begin
    if (clears_q) block_q <= '0;
    else if (permutes_q) block_q <= block_by_slices;
    else if (shifts_block_q) block_q <= {word_q, block_q[RateLanes*64-1:WORD_BITS]};
  end

  // While a command waits, the host is already shown its outcome.
  assign word_o = clears_q ? '0 : shifts_block_q ? block_q[WORD_BITS+:WORD_BITS]
      : block_q[0+:WORD_BITS];
endmodule
