// One cycle's addition: a single carry chain, or carry-select over blocks of BLOCK_BITS.
module isosim_chunk_adder #(
    parameter int WIDTH = 256,
    parameter int BLOCK_BITS = 256
) (
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    input  logic             carry_i,
    output logic [WIDTH-1:0] sum_o,
    output logic             carry_o
);
  localparam int Blocks = (WIDTH + BLOCK_BITS - 1) / BLOCK_BITS;

  genvar block;
  generate
    if (Blocks == 1) begin : g_ripple
      assign {carry_o, sum_o} = {1'b0, a_i} + {1'b0, b_i} + {{WIDTH{1'b0}}, carry_i};
    end else begin : g_select
      logic [Blocks-1:0] always_carries, may_carry, carry_in;
      logic [Blocks:0] chain;

      // A short addition passes the carry from block to block on the FPGA's carry chain.
      assign chain = {1'b0, always_carries} + {1'b0, may_carry} + {{Blocks{1'b0}}, carry_i};
      assign carry_in = chain[Blocks-1:0] ^ always_carries ^ may_carry;
      assign carry_o = chain[Blocks];

      for (block = 0; block < Blocks; block = block + 1) begin : g_block
        localparam int Low = block * BLOCK_BITS;
        localparam int Bits = WIDTH - Low < BLOCK_BITS ? WIDTH - Low : BLOCK_BITS;
        logic [Bits:0] plain, carried;

        assign plain = {1'b0, a_i[Low+:Bits]} + {1'b0, b_i[Low+:Bits]};
        // a + b + 1 as a subtraction, or synthesis would chain it behind the plain sum.
        assign carried = {1'b0, a_i[Low+:Bits]} - {1'b1, ~b_i[Low+:Bits]};
        assign always_carries[block] = plain[Bits];
        assign may_carry[block] = carried[Bits];
        assign sum_o[Low+:Bits] = carry_in[block] ? carried[Bits-1:0] : plain[Bits-1:0];
      end
    end
  endgenerate
endmodule
