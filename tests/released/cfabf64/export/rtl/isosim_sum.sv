// The sum of TERMS numbers within one cycle, modulo 2^WIDTH.
module isosim_sum #(
    parameter int WIDTH = 16,
    parameter int TERMS = 3,
    // 0 leaves the form to synthesis, which makes a compressor tree or uses a DSP block's adder.
    // 1 makes a tree of carry chains, which takes half as many four-input LUTs.
    parameter bit CARRY_CHAINS = 0
) (
    input  logic [TERMS*WIDTH-1:0] terms_i,
    output logic [      WIDTH-1:0] sum_o
);
  genvar term, node;
  generate
    if (CARRY_CHAINS) begin : g_tree
      // Node n adds nodes 2n + 1 and 2n + 2.
      wire [WIDTH-1:0] nodes[0:2*TERMS-2]  /*verilator split_var*/;

      for (term = 0; term < TERMS; term = term + 1) begin : g_term
        assign nodes[TERMS-1+term] = terms_i[term*WIDTH+:WIDTH];
      end
      for (node = 0; node < TERMS - 1; node = node + 1) begin : g_node
        // The spare low bit keeps Yosys from merging the additions into a compressor tree.
        logic unused_bit;

        assign {nodes[node], unused_bit} = {nodes[2*node+1], 1'b0} + {nodes[2*node+2], 1'b0};
      end
      assign sum_o = nodes[0];
    end else begin : g_plain
      wire [WIDTH-1:0] partial[0:TERMS-1]  /*verilator split_var*/;

      assign partial[0] = terms_i[WIDTH-1:0];
      for (term = 1; term < TERMS; term = term + 1) begin : g_term
        assign partial[term] = partial[term-1] + terms_i[term*WIDTH+:WIDTH];
      end
      assign sum_o = partial[TERMS-1];
    end
  endgenerate
endmodule
