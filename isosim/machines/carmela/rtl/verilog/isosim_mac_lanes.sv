// The MAC's state machine. It keeps a batch's lanes, and issues one of them in each cycle. After
// the last lane it goes on to the next pass, which is one word operation for every lane.
module isosim_mac_lanes #(
    parameter int ADDRESS_BITS = 8,
    parameter int POINTER_BITS = 4,
    parameter int PASS_BITS = 4
) (
    input  logic                      clk_i,
    input  logic                      rst_i,
    // A batch arrives one lane a cycle, and each lane makes its first pass in the next cycle.
    input  logic                      load_i,
    input  logic [     PASS_BITS-1:0] first_pass_i,
    // Of the left operand, the right operand and the result, from the top down.
    input  logic [3*ADDRESS_BITS-1:0] addresses_i,
    input  logic [3*ADDRESS_BITS-1:0] strides_i,
    input  logic                      enabled_i,
    input  logic                      subtract_i,
    input  logic [  POINTER_BITS-1:0] pointer_i,
    // The table of passes: the next cycle's address, and two fields of this cycle's pass.
    output logic [     PASS_BITS-1:0] next_pass_o,
    input  logic                      multiplies_i,
    input  logic                      last_i,
    // The lane that is issued in this cycle.
    output logic                      issuing_o,
    output logic [               2:0] lane_o,
    output logic [  ADDRESS_BITS-1:0] left_o,
    output logic [  ADDRESS_BITS-1:0] right_o,
    output logic [  ADDRESS_BITS-1:0] result_o,
    output logic                      enabled_o,
    output logic                      subtract_o
);
  localparam int LaneBits = 3 * ADDRESS_BITS + 2;

  // An operand's address plus its stride times the pointer. It is too small for a multiplier block.
  function automatic logic [ADDRESS_BITS-1:0] resolve(input logic [ADDRESS_BITS-1:0] address,
                                                      input logic [ADDRESS_BITS-1:0] stride,
                                                      input logic [POINTER_BITS-1:0] pointer);
    resolve = address;
    for (int place = 0; place < POINTER_BITS; place = place + 1)
      resolve = resolve + ((stride & {ADDRESS_BITS{pointer[place]}}) << place);
  endfunction

  logic [LaneBits-1:0] lanes[0:7];
  logic [LaneBits-1:0] loaded;
  logic [PASS_BITS-1:0] pass_q;
  logic [2:0] next_lane;
  logic ends_pass;

  assign loaded[1:0] = {enabled_i, subtract_i};

  genvar operand;
  generate
    for (operand = 0; operand < 3; operand = operand + 1) begin : g_operand
      localparam int Low = operand * ADDRESS_BITS;

      assign loaded[2+Low+:ADDRESS_BITS] = resolve(
          addresses_i[Low+:ADDRESS_BITS], strides_i[Low+:ADDRESS_BITS], pointer_i
      );
    end
  endgenerate

  assign ends_pass = lane_o == (multiplies_i ? 3'd7 : 3'd3);
  assign next_lane = issuing_o && !ends_pass ? lane_o + 1'b1 : '0;  // loadable: assign next_lane = rst_i || issuing_o && !ends_pass ? lane_o + 1'b1 : '0;
  assign next_pass_o = !issuing_o ? first_pass_i : ends_pass ? pass_q + 1'b1 : pass_q;

  always_ff @(posedge clk_i) begin
    issuing_o <= !rst_i && (load_i || issuing_o && !(ends_pass && last_i));
    lane_o <= next_lane;
    pass_q <= next_pass_o;
    // loadable: // The addresses tell bits of the key, so a reset clears each lane in turn.
    if (load_i) lanes[next_lane] <= loaded;  // loadable: if (load_i || rst_i) lanes[next_lane] <= rst_i ? '0 : loaded;
    {left_o, right_o, result_o, enabled_o, subtract_o} <= load_i ? loaded : lanes[next_lane];
  end
endmodule
