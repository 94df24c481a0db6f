// A flip-flop that synthesis must not merge with its copies. Each copy is placed near the few
// gates that it steers, where one for all of them would need a cycle's worth of wire.
(* keep_hierarchy = "yes" *)
module isosim_local_flag (
    input  logic clk_i,
    input  logic flag_i,
    output logic flag_o
);
  always_ff @(posedge clk_i) flag_o <= flag_i;
endmodule
