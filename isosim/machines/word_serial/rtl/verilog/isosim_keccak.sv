// The sponge of SHAKE256 (FIPS 202), with its state in a RAM of 16-bit words. The host pads.
//
// To the host it is like the other Keccak units, but it is also busy after a clear or a shift. It
// has no block of its own: a shift adds the host's word to the state, and shows the next one.
//
// A round is three passes, in which each item reads a few words and writes one. The first writes
// the columns' parities. The second does theta, rho and pi into a second state, from which the
// third does chi and iota. An address is a state, a lane x + 5y, and a quarter of that lane.
module isosim_keccak #(
    parameter int WORD_BITS = 32
) (
    input  logic                 clk_i,
    // Stops a permutation, and writes zeros to the whole RAM.
    input  logic                 clear_i,
    input  logic                 shift_i,
    input  logic                 permute_i,
    input  logic [WORD_BITS-1:0] word_i,
    output logic [WORD_BITS-1:0] word_o,
    output logic                 busy_o
);
  localparam int BlockWords = 34, Rounds = 24;
  // How far rho rotates each lane. Lane 0 is written last.
  localparam logic [25*6-1:0] Rotations = {
    6'd14, 6'd56, 6'd61, 6'd02, 6'd18,
    6'd08, 6'd21, 6'd15, 6'd45, 6'd41,
    6'd39, 6'd25, 6'd43, 6'd10, 6'd03,
    6'd20, 6'd55, 6'd06, 6'd44, 6'd36,
    6'd27, 6'd28, 6'd62, 6'd01, 6'd00
  };
  // The parities are a sixth row of the first state.
  localparam logic [2:0] ParityRow = 3'd5;
  localparam logic [2:0]
      Idle = 3'd0, Clear = 3'd1, Store = 3'd2, Fetch = 3'd3,
      Parity = 3'd4, Theta = 3'd5, Chi = 3'd6;

  // An item takes one cycle for each slot. The word that one slot reads arrives in the next.
  logic [2:0] pass_q, slot_q, quarter_q, x_q, y_q;
  logic [4:0] round_q;
  logic [6:0] host_word_q;
  logic [7:0] constant_bits_q, constant_bits;
  logic stores, permutes, ends_item, ends_lane, ends_row, ends_pass;

  assign busy_o = pass_q != Idle;
  assign stores = pass_q == Clear || pass_q == Store;
  assign permutes = pass_q >= Parity;
  assign ends_item = slot_q == (stores ? 3'd1 : pass_q == Fetch ? 3'd2
      : pass_q == Parity ? 3'd5 : 3'd3);
  // Each of theta's two rotations needs the quarter before, so it goes round one and a half times.
  assign ends_lane = ends_item && quarter_q == (pass_q == Theta ? 3'd5 : 3'd3);
  assign ends_row = ends_lane && x_q == 3'd4;
  assign ends_pass = permutes ? ends_row && (pass_q == Parity || y_q == 3'd4)
      : ends_item && (pass_q != Clear || &host_word_q);

  always_ff @(posedge clk_i) begin
    if (clear_i) pass_q <= Clear;
    else if (shift_i || permute_i) pass_q <= shift_i ? Store : Parity;
    else if (ends_pass && pass_q == Chi) pass_q <= round_q == 5'(Rounds - 1) ? Fetch : Parity;
    else if (ends_pass) pass_q <= permutes ? pass_q + 1'b1 : stores ? Fetch : Idle;

    if (clear_i || busy_o) slot_q <= clear_i || ends_item ? '0 : slot_q + 1'b1;
    if (clear_i || permute_i) host_word_q <= '0;
    else if (stores && ends_item)
      host_word_q <= pass_q == Store && host_word_q == 7'(BlockWords - 1) ? '0 : host_word_q + 1'b1;

    if (permute_i) {quarter_q, x_q, y_q, round_q, constant_bits_q} <= 22'd1;
    else if (permutes && ends_item) begin
      quarter_q <= ends_lane ? '0 : quarter_q + 1'b1;
      if (ends_lane) x_q <= ends_row ? '0 : x_q + 1'b1;
      if (ends_row) y_q <= ends_pass ? '0 : y_q + 1'b1;
      if (ends_pass && pass_q == Chi) {round_q, constant_bits_q} <= {round_q + 1'b1, constant_bits};
    end
  end

  // A round constant has a bit of the shift register x^8 + x^6 + x^5 + x^4 + 1 at each 2^n - 1.
  logic [63:0] round_constant;

  always_comb begin
    {round_constant, constant_bits} = {64'd0, constant_bits_q};
    for (int n = 0; n < 7; n++) begin
      round_constant[2**n-1] = constant_bits[0];
      constant_bits = {constant_bits[6:0], 1'b0} ^ (constant_bits[7] ? 8'h71 : 8'h00);
    end
  end

  // The word that this slot reads or writes

  logic [2:0] x, y, next_x, moved_y;
  logic [1:0] quarter;
  logic [5:0] rotation;
  logic in_second_state, writes;

  always_comb begin
    {rotation, moved_y} = '0;
    for (int lane = 0; lane < 25; lane++)
      if (x_q == 3'(lane % 5) && y_q == 3'(lane / 5))
        {rotation, moved_y} = {Rotations[6*lane+:6], 3'((2 * (lane % 5) + 3 * (lane / 5)) % 5)};
    next_x = x_q == 3'd4 ? '0 : x_q + 1'b1;
    {in_second_state, x, y, quarter} = {pass_q == Chi && !ends_item, x_q, y_q, quarter_q[1:0]};
    if (pass_q == Parity) y = slot_q;
    else if (slot_q == 3'd0) x = next_x;
    else if (slot_q == 3'd1 && pass_q == Chi) x = next_x == 3'd4 ? '0 : next_x + 1'b1;
    else if (slot_q == 3'd1) x = x_q == '0 ? 3'd4 : x_q - 1'b1;
    if (pass_q == Theta && slot_q < 3'd2) y = ParityRow;
    if (pass_q == Theta && ends_item)
      {in_second_state, x, y, quarter} = {1'b1, y_q, moved_y, quarter_q[1:0] + rotation[5:4]};
  end

  logic [15:0] read_word, sum_q, sum, earlier_sum_q, written_word;
  logic top_bit_q;

  assign writes = stores || permutes && ends_item && (pass_q != Theta || quarter_q >= 3'd2);
  assign sum = sum_q ^ read_word;
  assign written_word = stores ? word_o[15:0]
      : pass_q == Theta ? 16'({sum, earlier_sum_q} << rotation[3:0] >> 16)
      : sum ^ (pass_q == Chi && {x_q, y_q} == '0 ? round_constant[16*quarter_q[1:0]+:16] : '0);

  isosim_one_port_memory #(
      .WIDTH(16),
      .DEPTH(256),
      .ADDRESS_BITS(8)
  ) u_memory (
      .clk_i(clk_i),
      .read_i(busy_o && !stores && !ends_item),
      .write_i(writes),
      .address_i(permutes ? {in_second_state, 5'(x) + 5'd5 * 5'(y), quarter}
          : {host_word_q, slot_q[0]}),
      .word_i(written_word),
      .word_o(read_word)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) {word_o, sum_q, earlier_sum_q, top_bit_q} <= '0;
    else if (shift_i) word_o <= word_o ^ word_i;
    else if (stores) word_o <= word_o >> 16;
    else if (pass_q == Fetch && slot_q != '0) word_o <= {read_word, word_o[WORD_BITS-1:16]};
    else if (permutes && ends_item) earlier_sum_q <= sum;
    else if (permutes && slot_q == 3'd1) begin
      sum_q <= pass_q == Theta ? {read_word[14:0], top_bit_q} : read_word ^ {16{pass_q == Chi}};
      top_bit_q <= read_word[15];
    end else if (permutes && slot_q != '0) sum_q <= pass_q == Chi ? sum_q & read_word : sum;
  end
endmodule
