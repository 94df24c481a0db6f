// Full adders that turn TERMS numbers into SUMS numbers with the same total, modulo 2^WIDTH.
module isosim_compressor #(
    parameter int WIDTH = 16,
    parameter int TERMS = 3,
    parameter int SUMS  = 2
) (
    input  logic [TERMS*WIDTH-1:0] terms_i,
    output logic [ SUMS*WIDTH-1:0] sums_o
);
  localparam int Adders = TERMS - SUMS;

  // The numbers form a queue. Each row of adders takes three from its head, and appends two.
  wire [WIDTH-1:0] queue[0:TERMS+2*Adders-1]  /*verilator split_var*/;

  genvar term, adder;
  generate
    for (term = 0; term < TERMS; term = term + 1) begin : g_term
      assign queue[term] = terms_i[term*WIDTH+:WIDTH];
    end
    for (adder = 0; adder < Adders; adder = adder + 1) begin : g_adder
      logic [WIDTH-1:0] x, y, z;

      assign x = queue[3*adder];
      assign y = queue[3*adder+1];
      assign z = queue[3*adder+2];
      assign queue[TERMS+2*adder] = x ^ y ^ z;
      assign queue[TERMS+2*adder+1] = (x & y | x & z | y & z) << 1;
    end
    for (term = 0; term < SUMS; term = term + 1) begin : g_sum
      assign sums_o[term*WIDTH+:WIDTH] = queue[3*Adders+term];
    end
  endgenerate
endmodule
