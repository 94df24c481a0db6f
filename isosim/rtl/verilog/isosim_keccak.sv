// The sponge of SHAKE256 (FIPS 202), with one round of Keccak-f[1600] a cycle. The host pads.
//
// The host shifts a block of 1,088 bits in, lowest word first, and asks for a permutation. That
// adds the block to the state, and is then busy for 24 cycles. It leaves the first 1,088 bits of
// the new state in the block, from where the host shifts them out.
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
  localparam int StateBits = 1600, RateBits = 1088, Rounds = 24;
  // How far rho rotates each lane. Lane x + 5y is at bit 64 (x + 5y), and lane 0 is written last.
  localparam logic [25*8-1:0] Rotations = {
    8'd14, 8'd56, 8'd61, 8'd02, 8'd18,
    8'd08, 8'd21, 8'd15, 8'd45, 8'd41,
    8'd39, 8'd25, 8'd43, 8'd10, 8'd03,
    8'd20, 8'd55, 8'd06, 8'd44, 8'd36,
    8'd27, 8'd28, 8'd62, 8'd01, 8'd00
  };

  function automatic logic [63:0] rotated(input logic [63:0] lane, input logic [7:0] by);
    rotated = lane << by | lane >> (8'd64 - by);
  endfunction

  // One step of the shift register that makes the round constants: x^8 + x^6 + x^5 + x^4 + 1.
  function automatic logic [7:0] stepped(input logic [7:0] bits);
    stepped = {bits[6:0], 1'b0} ^ (bits[7] ? 8'h71 : 8'h00);
  endfunction

  // The shift register for the next round, above the state after this one.
  function automatic logic [8+StateBits-1:0] after_round(input logic [7:0] first_bits,
                                                         input logic [StateBits-1:0] state);
    logic [5*64-1:0] parities;
    logic [StateBits-1:0] moved, mixed;
    logic [63:0] lane;
    logic [7:0] bits;
    integer x, y;

    parities = state[0+:320] ^ state[320+:320] ^ state[640+:320] ^ state[960+:320]
        ^ state[1280+:320];
    // Theta adds the parities of two columns, rho rotates the lane, and pi moves it.
    for (y = 0; y < 5; y = y + 1) begin
      for (x = 0; x < 5; x = x + 1) begin
        lane = state[64*(x+5*y)+:64] ^ parities[64*((x+4)%5)+:64]
            ^ rotated(parities[64*((x+1)%5)+:64], 8'd1);
        moved[64*(y+5*((2*x+3*y)%5))+:64] = rotated(lane, Rotations[8*(x+5*y)+:8]);
      end
    end
    // Chi mixes each lane with the next two of its row.
    for (y = 0; y < 5; y = y + 1) begin
      for (x = 0; x < 5; x = x + 1) begin
        mixed[64*(x+5*y)+:64] = moved[64*(x+5*y)+:64]
            ^ (~moved[64*((x+1)%5+5*y)+:64] & moved[64*((x+2)%5+5*y)+:64]);
      end
    end
    // Iota adds the round constant, which has a bit of the shift register at each 2^x - 1.
    bits = first_bits;
    for (x = 0; x < 7; x = x + 1) begin
      mixed[2**x-1] = mixed[2**x-1] ^ bits[0];
      bits = stepped(bits);
    end
    after_round = {bits, mixed};
  endfunction

  logic [StateBits-1:0] state_q, state_d;
  logic [RateBits-1:0] block_q;
  logic [7:0] constant_bits_q, constant_bits_d;
  logic [4:0] round_q;

  // The condition spares a simulator the round in the cycles that do not need it.
  always_comb begin
    if (busy_o) {constant_bits_d, state_d} = after_round(constant_bits_q, state_q);
    else {constant_bits_d, state_d} = {8'd1, state_q ^ StateBits'(block_q)};
  end

  always_ff @(posedge clk_i) begin
    constant_bits_q <= constant_bits_d;
    round_q <= busy_o ? round_q + 1'b1 : '0;
    if (clear_i) begin
      state_q <= '0;
      block_q <= '0;
      busy_o  <= 1'b0;
    end else begin
      if (busy_o || permute_i) state_q <= state_d;
      if (busy_o) block_q <= state_d[RateBits-1:0];
      else if (shift_i) block_q <= {word_i, block_q[RateBits-1:WORD_BITS]};
      busy_o <= busy_o ? round_q != 5'(Rounds - 1) : permute_i;
    end
  end

  assign word_o = block_q[WORD_BITS-1:0];
endmodule
