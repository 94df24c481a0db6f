// x + y - z modulo 2^WIDTH in STAGES cycles, a chunk in each. A sum can enter in every cycle.
//
// Three terms pass a row of full adders and then a carry chain. That takes three four-input LUTs a
// bit, and the row has room for gates on the terms. Two carry chains take only two, and suit terms
// that come from registers, since a flip-flop sets or clears a bit at no cost.
module isosim_staged_sum #(
    parameter int WIDTH = 64,
    parameter int STAGES = 2,
    // See isosim_chunk_adder.
    parameter int BLOCK_BITS = 32,
    // Whether there is a y, and a z. There is at least one of them.
    parameter bit ADDS = 1,
    parameter bit SUBTRACTS = 1,
    // The stages from this one on have two carry chains.
    parameter int FIRST_CHAINED = 1,
    // With 1, the terms stay until a sum's last cycle, so no chunk needs registers to wait in.
    parameter bit TERMS_STAY = 0
) (
    input  logic             clk_i,
    input  logic [WIDTH-1:0] x_i,
    input  logic [WIDTH-1:0] y_i,
    input  logic [WIDTH-1:0] z_i,
    // High in a sum's last cycle, it makes that sum 0.
    input  logic             clear_i,
    output logic [WIDTH-1:0] sum_o
);
  // The two carries into each stage. The second starts as the 1 of -z = ~z + 1.
  // verilator lint_off UNUSEDSIGNAL
  wire [1:0] carries[0:STAGES]  /*verilator split_var*/;
  // verilator lint_on UNUSEDSIGNAL
  logic [WIDTH-1:0] sum_d;

  assign carries[0] = {SUBTRACTS, 1'b0};
  always_ff @(posedge clk_i) sum_o <= clear_i ? '0 : sum_d;

  genvar stage;
  generate
    for (stage = 0; stage < STAGES; stage = stage + 1) begin : g_stage
      localparam int Low = stage * WIDTH / STAGES;
      localparam int Bits = (stage + 1) * WIDTH / STAGES - Low;
      localparam bit HasRow = ADDS && SUBTRACTS && stage < FIRST_CHAINED;

      // verilator lint_off UNUSEDSIGNAL
      logic [Bits-1:0] x, y, z;
      // verilator lint_on UNUSEDSIGNAL
      logic [Bits-1:0] left, right, sum;
      logic [1:0] carries_d, carries_q;

      isosim_wait #(
          .WIDTH (3 * Bits),
          .CYCLES(TERMS_STAY ? 0 : stage)
      ) u_terms (
          .clk_i  (clk_i),
          .valid_i(1'b1),
          .value_i({x_i[Low+:Bits], y_i[Low+:Bits], z_i[Low+:Bits]}),
          .value_o({x, y, z})
      );

      // The terms become two.
      if (HasRow) begin : g_row
        assign left = x ^ y ^ ~z;
        assign {carries_d[0], right} = {x & y | (x | y) & ~z, carries[stage][0]};
      end else if (ADDS && SUBTRACTS) begin : g_chain
        assign {carries_d[0], left} = {1'b0, x} + {1'b0, y} + (Bits + 1)'(carries[stage][0]);
        assign right = z;
      end else begin : g_two_terms
        assign {carries_d[0], left, right} = {1'b0, x, ADDS ? y : z};
      end

      if (SUBTRACTS && !HasRow) begin : g_subtractor
        isosim_chunk_subtractor #(
            .WIDTH(Bits),
            .BLOCK_BITS(BLOCK_BITS)
        ) u_chunk (
            .a_i(left),
            .b_i(right),
            .carry_i(carries[stage][1]),
            .difference_o(sum),
            .carry_o(carries_d[1])
        );
      end else begin : g_adder
        isosim_chunk_adder #(
            .WIDTH(Bits),
            .BLOCK_BITS(BLOCK_BITS)
        ) u_chunk (
            .a_i(left),
            .b_i(right),
            .carry_i(carries[stage][1]),
            .sum_o(sum),
            .carry_o(carries_d[1])
        );
      end

      always_ff @(posedge clk_i) carries_q <= carries_d;
      assign carries[stage+1] = carries_q;

      isosim_wait #(
          .WIDTH (Bits),
          .CYCLES(TERMS_STAY ? 0 : STAGES - 1 - stage)
      ) u_sum (
          .clk_i  (clk_i),
          .valid_i(1'b1),
          .value_i(sum),
          .value_o(sum_d[Low+:Bits])
      );
    end
  endgenerate
endmodule
