// One bit of the key, two cycles after its index: first a group of bits, then one of the group.
// It is 0 for a call that has no bit.
module isosim_key_bit #(
    parameter int KEY_BITS = 16,
    parameter int INDEX_BITS = 4
) (
    input  logic                  clk_i,
    input  logic [  KEY_BITS-1:0] key_i,
    input  logic [INDEX_BITS-1:0] index_i,
    input  logic                  keyed_i,
    output logic                  bit_o
);
  localparam int LowBits = (INDEX_BITS + 1) / 2;
  localparam int GroupBits = 2 ** LowBits;
  localparam int IndexSpan = 2 ** INDEX_BITS;

  logic [IndexSpan-1:0] key;
  logic [GroupBits-1:0] group_q;
  logic [LowBits-1:0] low_q;
  logic unused_key;

  // The steps may never point at the key's highest bits.
  assign key = IndexSpan'(key_i);
  assign unused_key = ^key_i;

  always_ff @(posedge clk_i) begin
    group_q <= keyed_i ? key[(32'(index_i)>>LowBits)*GroupBits+:GroupBits] : '0;
    low_q <= keyed_i ? index_i[LowBits-1:0] : '0;
    bit_o <= group_q[low_q];
  end
endmodule
