// Addition and subtraction modulo 2p. Each passes the pipeline twice, STAGES cycles apart: first
// for a ± b, then, fed back, for its reduction. A new pass can enter in every cycle.
module isosim_adder #(
    parameter int WIDTH = 63,
    parameter int STAGES = 2,
    // STAGES * CHUNK_BITS exceeds WIDTH, so that a sum or a sign fits.
    parameter int CHUNK_BITS = 32,
    parameter int BLOCK_BITS = 32,
    parameter logic [WIDTH-1:0] TWICE_MODULUS = 0
) (
    input  logic             clk_i,
    // With all three low, a pass computes a + b.
    input  logic             subtract_i,
    input  logic             reduce_sum_i,
    input  logic             reduce_difference_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    output logic [WIDTH-1:0] result_o
);
  localparam int Bits = STAGES * CHUNK_BITS;

  // What enters each stage. In `work`, the sum replaces the right operand chunk by chunk.
  wire [Bits-1:0] left[0:STAGES]  /*verilator split_var*/;
  wire [Bits-1:0] work[0:STAGES]  /*verilator split_var*/;
  wire carry[0:STAGES];
  wire [1:0] reducing[0:STAGES];

  logic [Bits-1:0] right, result;
  logic reduce, negate, was_in_range;

  assign reduce = reduce_sum_i || reduce_difference_i;
  assign negate = subtract_i || reduce_sum_i;
  assign right = reduce ? Bits'(TWICE_MODULUS) : Bits'(b_i);
  assign left[0] = reduce ? result : Bits'(a_i);
  assign work[0] = negate ? ~right : right;
  assign carry[0] = negate;
  assign reducing[0] = {reduce_sum_i, reduce_difference_i};

  genvar stage;
  for (stage = 0; stage < STAGES; stage = stage + 1) begin : g_stage
    localparam int Low = stage * CHUNK_BITS;
    logic [Bits-1:0] left_q, work_q;
    logic [CHUNK_BITS-1:0] sum;
    logic [1:0] reducing_q;
    logic carry_d, carry_q;

    isosim_chunk_adder #(
        .WIDTH(CHUNK_BITS),
        .BLOCK_BITS(BLOCK_BITS)
    ) u_chunk (
        .a_i(left[stage][Low+:CHUNK_BITS]),
        .b_i(work[stage][Low+:CHUNK_BITS]),
        .carry_i(carry[stage]),
        .sum_o(sum),
        .carry_o(carry_d)
    );

    always_ff @(posedge clk_i) begin
      left_q <= left[stage];
      work_q <= work[stage];
      work_q[Low+:CHUNK_BITS] <= sum;
      carry_q <= carry_d;
      reducing_q <= reducing[stage];
    end

    assign left[stage+1] = left_q;
    assign work[stage+1] = work_q;
    assign carry[stage+1] = carry_q;
    assign reducing[stage+1] = reducing_q;
  end

  assign was_in_range = reducing[STAGES][1] && work[STAGES][Bits-1]
      || reducing[STAGES][0] && !left[STAGES][Bits-1];
  assign result = was_in_range ? left[STAGES] : work[STAGES];
  assign result_o = result[WIDTH-1:0];
endmodule
