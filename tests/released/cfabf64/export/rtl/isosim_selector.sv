// One of several words, by its number. A number past the last gives the last.
module isosim_selector #(
    parameter int WIDTH = 64,
    parameter int OPTIONS = 2,
    parameter int CHOICE_BITS = 1
) (
    input  logic [OPTIONS*WIDTH-1:0] options_i,
    input  logic [  CHOICE_BITS-1:0] choice_i,
    output logic [        WIDTH-1:0] value_o
);
  localparam int Leaves = 1 << CHOICE_BITS;

  // A tree: node n selects between nodes 2n and 2n + 1, and the leaves are the options.
  wire [WIDTH-1:0] nodes[1:2*Leaves-1]  /*verilator split_var*/;

  genvar node;
  generate
    for (node = 1; node < 2 * Leaves; node = node + 1) begin : g_node
      if (node >= Leaves) begin : g_leaf
        localparam int Option = node - Leaves < OPTIONS ? node - Leaves : OPTIONS - 1;

        assign nodes[node] = options_i[Option*WIDTH+:WIDTH];
      end else begin : g_fork
        localparam int Bit = CHOICE_BITS - $clog2(node + 1);

        assign nodes[node] = choice_i[Bit] ? nodes[2*node+1] : nodes[2*node];
      end
    end
  endgenerate

  assign value_o = nodes[1];
endmodule
