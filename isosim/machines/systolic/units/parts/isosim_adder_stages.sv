// left + right + carry in STAGES cycles, a chunk in each. The left operand and a tag travel along.
module isosim_adder_stages #(
    parameter int STAGES = 2,
    parameter int CHUNK_BITS = 32,
    parameter int BLOCK_BITS = 32,
    parameter int TAG_BITS = 1
) (
    input  logic                         clk_i,
    // gated: // Bit t is high t cycles after a sum entered.
    // gated: input  logic [           STAGES-1:0] ages_i,
    input  logic [STAGES*CHUNK_BITS-1:0] left_i,
    input  logic [STAGES*CHUNK_BITS-1:0] right_i,
    input  logic                         carry_i,
    input  logic [         TAG_BITS-1:0] tag_i,
    output logic [STAGES*CHUNK_BITS-1:0] left_o,
    output logic [STAGES*CHUNK_BITS-1:0] sum_o,
    output logic [         TAG_BITS-1:0] tag_o
);
  localparam int Bits = STAGES * CHUNK_BITS;

  // What enters each stage. In `work`, the sum replaces the right operand chunk by chunk.
  wire [Bits-1:0] left[0:STAGES]  /*verilator split_var*/;
  wire [Bits-1:0] work[0:STAGES]  /*verilator split_var*/;
  wire carry[0:STAGES];
  wire [TAG_BITS-1:0] tag[0:STAGES];

  assign left[0]  = left_i;
  assign work[0]  = right_i;
  assign carry[0] = carry_i;
  assign tag[0]   = tag_i;

  genvar stage;
  generate
    for (stage = 0; stage < STAGES; stage = stage + 1) begin : g_stage
      localparam int Low = stage * CHUNK_BITS;
      logic [Bits-1:0] left_q, work_q;
      logic [CHUNK_BITS-1:0] sum;
      logic [TAG_BITS-1:0] tag_q;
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

      // clocked while ages_i[stage]
      always_ff @(posedge clk_i) begin
        left_q <= left[stage];
        work_q <= work[stage];
        work_q[Low+:CHUNK_BITS] <= sum;
        carry_q <= carry_d;
        tag_q <= tag[stage];
      end

      assign left[stage+1] = left_q;
      assign work[stage+1] = work_q;
      assign carry[stage+1] = carry_q;
      assign tag[stage+1] = tag_q;
    end
  endgenerate

  assign left_o = left[STAGES];
  assign sum_o  = work[STAGES];
  assign tag_o  = tag[STAGES];
endmodule
