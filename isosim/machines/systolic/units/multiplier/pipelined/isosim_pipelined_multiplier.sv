// A wide Montgomery multiplier for p + 1 = REDUCER * 2^ZEROS, with R = 2^(DIGIT * Rounds).
// A product can start every INTERVAL cycles. It passes STAGES stages, for INTERVAL rounds in each,
// and shows from Rounds + 2 * Depth + 1 + FINAL_STAGES cycles after its start until the next one
// replaces it. Depth is the cycles of one round: 3, and one for each optional register.
//
// Round i adds digit i of a times b to the total X, whose lowest digit is then the quotient digit
// q. Adding q * p cancels that digit and adds q * (p + 1), which a second total Y gathers. As
// ZEROS >= Lag * DIGIT, that changes no digit below round i + Lag, which leaves time to compute it.
//
// After a start in cycle s, round i for X begins in cycle s + 1 + i and accumulates in
// s + Depth + i. It does the same for Y, Depth cycles later.
module isosim_pipelined_multiplier #(
    parameter int WIDTH = 63,
    parameter int DIGIT = 8,
    parameter int STAGES = 4,
    parameter int INTERVAL = 2,
    parameter int ZEROS = 32,
    parameter int REDUCER_BITS = 30,
    parameter logic [REDUCER_BITS-1:0] REDUCER = 1,
    // isosim_final_sum describes these.
    parameter int FINAL_STAGES = 0,
    parameter int BLOCK_BITS = 64,
    // isosim_digit_multiplier describes these.
    parameter int TILE_DIGIT = 17,
    parameter int TILE_OPERAND = 24,
    parameter int CHAINED = 3,
    parameter bit HOLD_OPERANDS = 0,
    parameter bit HOLD_PRODUCTS = 0,
    parameter bit HOLD_SUMS = 0,
    parameter bit CARRY_CHAINS = 0
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             start_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    output logic [WIDTH-1:0] product_o
);
  localparam int Rounds = STAGES * INTERVAL;
  localparam int Depth = 3 + 32'(HOLD_OPERANDS) + 32'(HOLD_PRODUCTS) + 32'(HOLD_SUMS);
  localparam int Lag = Depth + 1;
  localparam int Shift = ZEROS - Lag * DIGIT;
  localparam int XSegments = 1 + (WIDTH + DIGIT - 1) / DIGIT;
  localparam int YSegments = 1 + (REDUCER_BITS + Shift + DIGIT - 1) / DIGIT;

  // Bit t is high t cycles after a start.
  logic [Rounds+2*Depth:0] age;
  logic [Rounds+2*Depth:1] age_q;

  assign age = {age_q, start_i};
  always_ff @(posedge clk_i) age_q <= rst_i ? '0 : age[Rounds+2*Depth-1:0];

  // Entry j of each chain enters stage j.
  wire [WIDTH-1:0] a[0:STAGES], b[0:STAGES];
  wire [XSegments*DIGIT-1:0] x[0:STAGES];
  wire [YSegments*DIGIT-1:0] y[0:STAGES];
  wire [XSegments*4-1:0] x_carries[0:STAGES];
  wire [YSegments*4-1:0] y_carries[0:STAGES];

  assign a[0] = a_i;
  assign b[0] = b_i;
  assign x[0] = '0;
  assign y[0] = '0;
  assign x_carries[0] = '0;
  assign y_carries[0] = '0;

  genvar stage, source, digit, segment;
  generate
    for (stage = 0; stage < STAGES; stage = stage + 1) begin : g_stage
      localparam int First = stage * INTERVAL;
      // The digits of a that earlier stages used are gone.
      localparam logic [WIDTH-1:0] Remaining = {WIDTH{1'b1}} >> (First * DIGIT);
      logic [WIDTH-1:0] a_q, b_q;
      wire [DIGIT-1:0] addend[0:STAGES]  /*verilator split_var*/;

      always_ff @(posedge clk_i) begin
        // clocked while |age[First+:INTERVAL]
        a_q <= (age[First] || INTERVAL == 1 ? a[stage] : a_q >> DIGIT) & Remaining;
        if (age[First]) b_q <= b[stage];
      end

      assign a[stage+1] = a_q >> DIGIT;
      assign b[stage+1] = b_q;

      // Round i of X takes the digit that round i - Lag of Y finished, from whichever stage ran it.
      assign addend[0] = '0;
      for (source = 0; source < STAGES; source = source + 1) begin : g_source
        // The rounds of this stage that take a digit of that one.
        localparam int From = source * INTERVAL + Lag < First ? First : source * INTERVAL + Lag;
        localparam int Last = (source + 1) * INTERVAL + Lag < First + INTERVAL
            ? (source + 1) * INTERVAL + Lag - 1 : First + INTERVAL - 1;

        if (From <= Last) begin : g_digit
          logic due_q;

          always_ff @(posedge clk_i) due_q <= |age[Last+Depth-1:From+Depth-1];
          assign addend[source+1] = addend[source] | (due_q ? y[source+1][DIGIT-1:0] : '0);
        end else begin : g_none
          assign addend[source+1] = addend[source];
        end
      end

      isosim_digit_multiplier #(
          .DIGIT(DIGIT),
          .OPERAND(WIDTH),
          .SEGMENTS(XSegments),
          .FOLDED(INTERVAL > 1),
          .TILE_DIGIT(TILE_DIGIT),
          .TILE_OPERAND(TILE_OPERAND),
          .CHAINED(CHAINED),
          .HOLD_OPERANDS(HOLD_OPERANDS),
          .HOLD_PRODUCTS(HOLD_PRODUCTS),
          .HOLD_SUMS(HOLD_SUMS),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_product (
          .clk_i(clk_i),
          // gated: .busy_i({|age[First+Depth+:INTERVAL], |age[First+Depth-1+:INTERVAL], |age[First+1+:INTERVAL+Depth-3]}),
          .digit_i(a_q[DIGIT-1:0]),
          .operand_i(b_q),
          .take_i(age[First+Depth-1]),
          .words_i(x[stage] >> DIGIT),
          .carries_i(x_carries[stage]),
          .addend_i(addend[STAGES]),
          .words_o(x[stage+1]),
          .carries_o(x_carries[stage+1])
      );

      isosim_digit_multiplier #(
          .DIGIT(DIGIT),
          .OPERAND(REDUCER_BITS),
          .SHIFT(Shift),
          .SEGMENTS(YSegments),
          .FOLDED(INTERVAL > 1),
          .TILE_DIGIT(TILE_DIGIT),
          .TILE_OPERAND(TILE_OPERAND),
          .CHAINED(CHAINED),
          .HOLD_OPERANDS(HOLD_OPERANDS),
          .HOLD_PRODUCTS(HOLD_PRODUCTS),
          .HOLD_SUMS(HOLD_SUMS),
          .CARRY_CHAINS(CARRY_CHAINS)
      ) u_reduction (
          .clk_i(clk_i),
          // gated: .busy_i({|age[First+2*Depth+:INTERVAL], |age[First+2*Depth-1+:INTERVAL], |age[First+Depth+1+:INTERVAL+Depth-3]}),
          .digit_i(x[stage+1][DIGIT-1:0]),
          .operand_i(REDUCER),
          .take_i(age[First+2*Depth-1]),
          .words_i(y[stage] >> DIGIT),
          .carries_i(y_carries[stage]),
          .addend_i(DIGIT'(0)),
          .words_o(y[stage+1]),
          .carries_o(y_carries[stage+1])
      );
    end
  endgenerate

  // The product is what is left of X, plus Y from its last Lag digits on. All wait for Y's end.

  logic [WIDTH-1:0] x_rest;
  logic [XSegments*4-1:0] x_rest_carries;
  logic [(Lag-1)*DIGIT-1:0] y_digits;
  // verilator lint_off UNUSEDSIGNAL
  logic [XSegments*DIGIT-1:0] carries;  // Those above WIDTH are zero.
  // verilator lint_on UNUSEDSIGNAL

  isosim_delay #(
      .WIDTH(XSegments * 4 + WIDTH),
      .CYCLES(Depth),
      .INTERVAL(INTERVAL)
  ) u_x_rest (
      .clk_i  (clk_i),
      .age_i  (age[Rounds+Depth+:Depth]),
      .value_i({x_carries[STAGES], WIDTH'(x[STAGES] >> DIGIT)}),
      .value_o({x_rest_carries, x_rest})
  );

  generate
    for (digit = 0; digit < Lag - 1; digit = digit + 1) begin : g_digit
      localparam int Round = Rounds - Lag + digit;
      localparam int Cycles = Lag - 1 - digit;

      isosim_delay #(
          .WIDTH(DIGIT),
          .CYCLES(Cycles),
          .INTERVAL(INTERVAL)
      ) u_y_digit (
          .clk_i  (clk_i),
          .age_i  (age[Round+2*Depth+1+:Cycles]),
          .value_i(y[Round/INTERVAL+1][DIGIT-1:0]),
          .value_o(y_digits[digit*DIGIT+:DIGIT])
      );
    end
  endgenerate

  logic [XSegments*4-1:0] y_rest_carries;

  assign y_rest_carries = (XSegments * 4)'(y_carries[STAGES]) << (4 * Lag);

  generate
    for (segment = 0; segment < XSegments; segment = segment + 1) begin : g_segment
      assign carries[segment*DIGIT+:DIGIT] = DIGIT'(x_rest_carries[4*segment+:4])
          + DIGIT'(y_rest_carries[4*segment+:4]);
    end
  endgenerate

  isosim_final_sum #(
      .WIDTH(WIDTH),
      .STAGES(FINAL_STAGES),
      .BLOCK_BITS(BLOCK_BITS)
  ) u_final_sum (
      .clk_i(clk_i),
      .enable_i(age[Rounds+2*Depth]),
      .a_i(x_rest),
      .b_i(WIDTH'({y[STAGES], y_digits})),
      .c_i(WIDTH'(carries)),
      .sum_o(product_o)
  );
endmodule
