// Makes a word from the products of isosim_karatsuba_factors. It is there STAGES cycles after the
// last of them, for at least one cycle.
//
// With the products t1 = a1 b1, t0 = a0 b0 and then t2, one carry chain keeps d = 4p - t1, and
// later d = 4p - t1 - t0. Another adds d to the next product, which gives the real part and then
// the imaginary one. In all other operations it adds 0. So no bit passes a selector.
module isosim_karatsuba_sums #(
    // Of one register, and of a product.
    parameter int WIDTH = 66,
    parameter int PRODUCT_BITS = 63,
    // The pipeline's.
    parameter int LATENCY = 8,
    // See isosim_staged_sum.
    parameter int STAGES = 2,
    parameter int BLOCK_BITS = 33,
    parameter logic [WIDTH-1:0] MODULUS = 1
) (
    input  logic                    clk_i,
    input  logic [             4:0] orders_i,
    input  logic [PRODUCT_BITS-1:0] product_i,
    output logic [     2*WIDTH-1:0] word_o
);
  // The sums stay below 6p.
  localparam int Bits = PRODUCT_BITS + 2;
  localparam logic [Bits-1:0] Offset = Bits'(MODULUS << 2);

  logic [Bits-1:0] product, sum, real_q, imaginary_q;
  logic ends_real, ends_imaginary, has_no_imaginary;
  // verilator lint_off UNUSEDSIGNAL
  wire [1:0] carries[0:STAGES]  /*verilator split_var*/;
  // verilator lint_on UNUSEDSIGNAL

  assign product = Bits'(product_i);
  assign carries[0] = 2'b10;

  genvar stage;
  generate
    for (stage = 0; stage < STAGES; stage = stage + 1) begin : g_stage
      localparam int Low = stage * Bits / STAGES;
      localparam int Chunk = (stage + 1) * Bits / STAGES - Low;

      // Both chains have a copy of d, which differ only before an operation's first product.
      logic [Chunk-1:0] term, minuend_q, addend_q, difference, total;
      logic [1:0] carries_d, carries_q;
      logic will_begin, subtracts;

      isosim_wait #(
          .WIDTH (1),
          .CYCLES(LATENCY + stage)
      ) u_will_begin (.clk_i, .valid_i(1'b1), .value_i(orders_i[4]), .value_o(will_begin));
      isosim_wait #(
          .WIDTH (1),
          .CYCLES(LATENCY + stage + 1)
      ) u_subtracts (.clk_i, .valid_i(1'b1), .value_i(orders_i[3]), .value_o(subtracts));
      isosim_wait #(
          .WIDTH (Chunk),
          .CYCLES(stage)
      ) u_term (.clk_i, .valid_i(1'b1), .value_i(product[Low+:Chunk]), .value_o(term));

      isosim_chunk_subtractor #(
          .WIDTH(Chunk),
          .BLOCK_BITS(BLOCK_BITS)
      ) u_subtractor (
          .a_i(minuend_q),
          .b_i(term),
          .carry_i(carries[stage][1]),
          .difference_o(difference),
          .carry_o(carries_d[1])
      );

      isosim_chunk_adder #(
          .WIDTH(Chunk),
          .BLOCK_BITS(BLOCK_BITS)
      ) u_adder (
          .a_i(addend_q),
          .b_i(term),
          .carry_i(carries[stage][0]),
          .sum_o(total),
          .carry_o(carries_d[0])
      );

      always_ff @(posedge clk_i) begin
        carries_q <= carries_d;
        if (will_begin) {minuend_q, addend_q} <= {Offset[Low+:Chunk], Chunk'(0)};
        else if (subtracts) {minuend_q, addend_q} <= {2{difference}};
      end
      assign carries[stage+1] = carries_q;

      isosim_wait #(
          .WIDTH (Chunk),
          .CYCLES(STAGES - 1 - stage)
      ) u_total (.clk_i, .valid_i(1'b1), .value_i(total), .value_o(sum[Low+:Chunk]));
    end
  endgenerate

  isosim_wait #(
      .WIDTH (3),
      .CYCLES(LATENCY + STAGES)
  ) u_endings (
      .clk_i  (clk_i),
      .valid_i(1'b1),
      .value_i(orders_i[2:0]),
      .value_o({ends_real, ends_imaginary, has_no_imaginary})
  );

  always_ff @(posedge clk_i) begin
    if (ends_real) real_q <= sum;
    if (has_no_imaginary) imaginary_q <= '0;
    else if (ends_imaginary) imaginary_q <= sum;
  end

  assign word_o = {WIDTH'(imaginary_q), WIDTH'(real_q)};
endmodule
