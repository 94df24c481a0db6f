// Adds two numbers and a carry to one lane's accumulator. The sum comes three cycles later.
module isosim_mac_accumulator #(
    parameter int WORD_BITS = 64,
    parameter int WIDTH = 2 * WORD_BITS + 2
) (
    input  logic             clk_i,
    input  logic [      2:0] lane_i,
    // The accumulator counts as zero.
    input  logic             fresh_i,
    input  logic [WIDTH-1:0] x_i,
    input  logic [WIDTH-1:0] y_i,
    input  logic             carry_i,
    // These go with the sum: whether it becomes a lane's accumulator, and if so without its low word.
    output logic [WIDTH-1:0] sum_o,
    input  logic             store_i,
    input  logic [      2:0] store_lane_i,
    input  logic             shift_i
);
  localparam int BlockBits = 32;
  localparam int Blocks = (WIDTH + BlockBits - 1) / BlockBits;

  logic [WIDTH-1:0] accumulators[0:7];
  logic [WIDTH-1:0] earlier, shifted, x_q, y_q, sum_d;
  logic [2*WIDTH-1:0] pair;

  assign earlier = fresh_i ? '0 : accumulators[lane_i];
  assign shifted = {{WORD_BITS{sum_o[WIDTH-1]}}, sum_o[WIDTH-1:WORD_BITS]};

  // First cycle: three numbers become two. The carries' lowest bit is free for carry_i.
  isosim_compressor #(
      .WIDTH(WIDTH),
      .TERMS(3),
      .SUMS (2)
  ) u_compressor (
      .terms_i({earlier, y_i, x_i}),
      .sums_o (pair)
  );

  always_ff @(posedge clk_i) begin
    x_q   <= pair[WIDTH-1:0];
    y_q   <= pair[2*WIDTH-1:WIDTH] | WIDTH'(carry_i);
    sum_o <= sum_d;
    if (store_i) accumulators[store_lane_i] <= shift_i ? shifted : sum_o;
  end

  // Second cycle: each block is added alone. Third cycle: each block takes the carry from below,
  // which a short addition passes from block to block.
  logic [Blocks-1:0] makes_carry, passes_carry, carry_in;

  assign carry_in = (makes_carry + (makes_carry | passes_carry)) ^ passes_carry;

  genvar block;
  generate
    for (block = 0; block < Blocks; block = block + 1) begin : g_block
      localparam int Low = block * BlockBits;
      localparam int Bits = WIDTH - Low < BlockBits ? WIDTH - Low : BlockBits;
      logic [Bits:0] partial_q;

      always_ff @(posedge clk_i) partial_q <= {1'b0, x_q[Low+:Bits]} + {1'b0, y_q[Low+:Bits]};

      assign makes_carry[block] = partial_q[Bits];
      assign passes_carry[block] = &partial_q[Bits-1:0];
      assign sum_d[Low+:Bits] = partial_q[Bits-1:0] + Bits'(carry_in[block]);
    end
  endgenerate
endmodule
