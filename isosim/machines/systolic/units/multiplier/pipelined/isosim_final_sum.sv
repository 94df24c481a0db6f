// Adds three numbers: a row of full adders, then one long addition. The sum shows from 1 + STAGES
// cycles after enable_i, until the next one replaces it.
module isosim_final_sum #(
    parameter int WIDTH = 128,
    // With 0 the long addition shares the row's cycle, and selects between blocks of BLOCK_BITS.
    // Otherwise it has these cycles of its own, each with one plain carry chain.
    parameter int STAGES = 0,
    parameter int BLOCK_BITS = 64
) (
    input  logic             clk_i,
    input  logic             enable_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    input  logic [WIDTH-1:0] c_i,
    output logic [WIDTH-1:0] sum_o
);
  logic [WIDTH-1:0] parities, carries;

  assign parities = a_i ^ b_i ^ c_i;
  assign carries  = (a_i & b_i | a_i & c_i | b_i & c_i) << 1;

  generate
    if (STAGES == 0) begin : g_at_once
      logic [WIDTH-1:0] sum;
      logic unused_carry;

      isosim_chunk_adder #(
          .WIDTH(WIDTH),
          .BLOCK_BITS(BLOCK_BITS)
      ) u_adder (
          .a_i(parities),
          .b_i(carries),
          .carry_i(1'b0),
          .sum_o(sum),
          .carry_o(unused_carry)
      );

      always_ff @(posedge clk_i) if (enable_i) sum_o <= sum;
    end else begin : g_staged
      localparam int ChunkBits = (WIDTH + STAGES - 1) / STAGES;
      localparam int Bits = STAGES * ChunkBits;
      logic [WIDTH-1:0] parities_q, carries_q;
      logic [Bits-1:0] unused_left, sum;
      logic unused_tag, unused_padding;
      // gated: logic [STAGES-1:0] ages_q;

      // These hold, so the stages after them repeat the sum without an enable of their own.
      always_ff @(posedge clk_i) if (enable_i) {parities_q, carries_q} <= {parities, carries};
      // gated: always_ff @(posedge clk_i) ages_q <= STAGES'({ages_q, enable_i});

      isosim_adder_stages #(
          .STAGES(STAGES),
          .CHUNK_BITS(ChunkBits),
          .BLOCK_BITS(ChunkBits)
      ) u_stages (
          .clk_i(clk_i),
          // gated: .ages_i(ages_q),
          .left_i(Bits'(parities_q)),
          .right_i(Bits'(carries_q)),
          .carry_i(1'b0),
          .tag_i(1'b0),
          .left_o(unused_left),
          .sum_o(sum),
          .tag_o(unused_tag)
      );

      assign sum_o = sum[WIDTH-1:0];
      assign unused_padding = ^sum;
    end
  endgenerate
endmodule
