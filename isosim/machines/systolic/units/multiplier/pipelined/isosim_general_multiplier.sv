// A wide Montgomery multiplier for any odd p, with R = 2^(DIGIT * Rounds). A product can start every
// INTERVAL cycles. It passes STAGES stages, for INTERVAL rounds in each, and shows from
// Rounds + 3 * Depth + 1 + FINAL_STAGES cycles after its start until the next one replaces it.
//
// Three totals follow each other, Depth cycles apart, and each round finishes one digit of each:
//
//   X = a * b
//   Q = X * (-1 / p) mod R  = X + X * INVERSE * 2^ZEROS mod R
//   Y = Q * (p + 1) + (X mod R) = Q * REDUCER * 2^ZEROS + (X mod R)
//
// Y mod R is Q, so the product (X + Q * p) / R is the upper part of X plus that of Y. No total
// feeds back, so a digit may be of any width. The low zeros of p + 1 cost no multiplier blocks.
//
// With SQUARES, b is a. Write a as the sum of the blocks a_j that the stages take. Then a^2 is the
// sum of a_j * (a_j + 2 * the blocks above a_j), so each stage has a narrower operand than the last.
module isosim_general_multiplier #(
    parameter int WIDTH = 63,
    parameter int DIGIT = 16,
    parameter int STAGES = 2,
    parameter int INTERVAL = 2,
    parameter int ZEROS = 1,
    parameter int REDUCER_BITS = 61,
    parameter logic [REDUCER_BITS-1:0] REDUCER = 1,
    parameter int INVERSE_BITS = 63,
    parameter logic [INVERSE_BITS-1:0] INVERSE = 1,
    parameter bit SQUARES = 0,
    // X is multiplied by 2^SCALE, which gives exactly the product for an R that is so much smaller.
    parameter int SCALE = 0,
    // isosim_final_sum describes these.
    parameter int FINAL_STAGES = 0,
    parameter int BLOCK_BITS = 64,
    // isosim_digit_multiplier describes these.
    parameter int KARATSUBA_LEVELS = 0,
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
  // The cycles of one round.
  localparam int Depth = 3 + 32'(HOLD_OPERANDS) + 32'(HOLD_PRODUCTS) + 32'(HOLD_SUMS)
      + (KARATSUBA_LEVELS > 0 ? 3 * KARATSUBA_LEVELS + 1 : 0);
  localparam int FactorBits = WIDTH + 32'(SQUARES);
  localparam int Segments = 1 + (FactorBits + SCALE + DIGIT - 1) / DIGIT;
  localparam int MostSegments = Segments < Rounds ? Rounds : Segments;
  localparam int X = 0, Q = 1, Y = 2;

  // Bit t is high t cycles after a start.
  logic [Rounds+3*Depth:0] age;
  logic [Rounds+3*Depth:1] age_q;

  assign age = {age_q, start_i};
  always_ff @(posedge clk_i) age_q <= rst_i ? '0 : age[Rounds+3*Depth-1:0];

  // Entry j of each chain enters stage j. Total t has the entries 3j + t.
  wire [WIDTH-1:0] a[0:STAGES];
  wire [FactorBits-1:0] b[0:STAGES];
  wire [MostSegments*DIGIT-1:0] words[0:3*STAGES+2];
  wire [MostSegments*4-1:0] carries[0:3*STAGES+2];

  assign a[0] = a_i;
  assign b[0] = FactorBits'(b_i);

  genvar stage, total, segment;
  generate
    for (total = X; total <= Y; total = total + 1) begin : g_start
      assign words[total]   = '0;
      assign carries[total] = '0;
    end

    for (stage = 0; stage < STAGES; stage = stage + 1) begin : g_stage
      localparam int First = stage * INTERVAL;
      // The digits of a that earlier stages used are gone.
      localparam logic [WIDTH-1:0] Remaining = {WIDTH{1'b1}} >> (First * DIGIT);
      // A squarer skips so many low bits of its operand, and doubles what lies above its own block.
      localparam int Skipped = SQUARES ? First * DIGIT : 0;
      localparam logic [FactorBits-1:0] Above = {FactorBits{1'b1}} << (INTERVAL * DIGIT);
      localparam int Kept = WIDTH > Skipped ? WIDTH - Skipped : 1;
      localparam int FactorUsed = Kept + 32'(SQUARES && Kept > INTERVAL * DIGIT);
      logic [WIDTH-1:0] a_q;
      logic [FactorBits-1:0] square_factor, b_q;
      // Slot t is the digit of X that was finished t + 1 cycles ago.
      logic [(2*Depth-1)*DIGIT-1:0] x_digits_q;

      assign square_factor = FactorBits'(a[stage]) & ~Above | (FactorBits'(a[stage]) & Above) << 1;

      always_ff @(posedge clk_i) begin
        // clocked while |age[First+:INTERVAL]
        a_q <= (age[First] || INTERVAL == 1 ? a[stage] : a_q >> DIGIT) & Remaining;
        if (age[First]) b_q <= SQUARES ? square_factor : b[stage];
        // clocked while |age[First+Depth+1+:INTERVAL+2*Depth-2]
        x_digits_q <= {x_digits_q[(2*Depth-2)*DIGIT-1:0], words[3*stage+3+X][DIGIT-1:0]};
      end

      assign a[stage+1] = a_q >> DIGIT;
      assign b[stage+1] = b_q;

      for (total = X; total <= Y; total = total + 1) begin : g_total
        // Q is only needed below R, so each stage has fewer of its words than the last.
        localparam int Own = total == Q ? Rounds - First : Segments;
        localparam int Operand = total == X ? FactorUsed : total == Q ? INVERSE_BITS : REDUCER_BITS;
        localparam int Room = Own * DIGIT - ZEROS;
        localparam int Entry = 3 * stage + total;
        // gated: localparam int Age = First + total * Depth;
        logic [DIGIT-1:0] digit, addend;
        logic [Operand-1:0] operand;
        logic [Own*DIGIT-1:0] own_words;
        logic [Own*4-1:0] own_carries;

        if (total == X) begin : g_factors
          assign {digit, operand, addend} = {DIGIT'(a_q), Operand'(b_q), DIGIT'(0)};
        end else begin : g_constant
          assign digit   = words[Entry+2][DIGIT-1:0];
          assign operand = total == Q ? Operand'(INVERSE) : Operand'(REDUCER);
          assign addend  = x_digits_q[(total*Depth-2)*DIGIT+:DIGIT];
        end

        isosim_digit_multiplier #(
            .DIGIT(DIGIT),
            .OPERAND(Operand),
            .USED(total == Q && Room < Operand ? Room : Operand),
            .SHIFT(total == X ? Skipped + SCALE : ZEROS),
            .SEGMENTS(Own),
            .FOLDED(INTERVAL > 1),
            .KARATSUBA_LEVELS(KARATSUBA_LEVELS),
            .TILE_DIGIT(TILE_DIGIT),
            .TILE_OPERAND(TILE_OPERAND),
            .CHAINED(CHAINED),
            .HOLD_OPERANDS(HOLD_OPERANDS),
            .HOLD_PRODUCTS(HOLD_PRODUCTS),
            .HOLD_SUMS(HOLD_SUMS),
            .CARRY_CHAINS(CARRY_CHAINS)
        ) u_round (
            .clk_i(clk_i),
            // gated: .busy_i({|age[Age+Depth+:INTERVAL], |age[Age+Depth-1+:INTERVAL], |age[Age+1+:INTERVAL+Depth-3]}),
            .digit_i(digit),
            .operand_i(operand),
            .take_i(age[First+(total+1)*Depth-1]),
            .words_i((Own * DIGIT)'(words[Entry] >> DIGIT)),
            .carries_i(carries[Entry][Own*4-1:0]),
            .addend_i(addend),
            .words_o(own_words),
            .carries_o(own_carries)
        );

        assign words[Entry+3]   = (MostSegments * DIGIT)'(own_words);
        assign carries[Entry+3] = (MostSegments * 4)'(own_carries);
      end
    end
  endgenerate

  // What is left of X waits for the end of Y.

  logic [WIDTH-1:0] x_rest;
  logic [Segments*4-1:0] x_rest_carries;
  // verilator lint_off UNUSEDSIGNAL
  logic [Segments*DIGIT-1:0] both_carries;  // Those above WIDTH are zero.
  // verilator lint_on UNUSEDSIGNAL

  isosim_delay #(
      .WIDTH(Segments * 4 + WIDTH),
      .CYCLES(2 * Depth),
      .INTERVAL(INTERVAL)
  ) u_x_rest (
      .clk_i  (clk_i),
      .age_i  (age[Rounds+Depth+:2*Depth]),
      .value_i({carries[3*STAGES+X][Segments*4-1:0], WIDTH'(words[3*STAGES+X] >> DIGIT)}),
      .value_o({x_rest_carries, x_rest})
  );

  generate
    for (segment = 0; segment < Segments; segment = segment + 1) begin : g_segment
      assign both_carries[segment*DIGIT+:DIGIT] = DIGIT'(x_rest_carries[4*segment+:4])
          + DIGIT'(carries[3*STAGES+Y][4*segment+:4]);
    end
  endgenerate

  isosim_final_sum #(
      .WIDTH(WIDTH),
      .STAGES(FINAL_STAGES),
      .BLOCK_BITS(BLOCK_BITS)
  ) u_final_sum (
      .clk_i(clk_i),
      .enable_i(age[Rounds+3*Depth]),
      .a_i(x_rest),
      .b_i(WIDTH'(words[3*STAGES+Y] >> DIGIT)),
      .c_i(WIDTH'(both_carries)),
      .sum_o(product_o)
  );
endmodule
