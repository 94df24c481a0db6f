// An AXI4-Lite subordinate that hands on one access at a time, and holds it until it is answered.
// All its outputs are registers. A write of less than a whole word is marked as partial.
// One of no byte at all, which a converter from a wider bus may make, is also marked as empty.
module isosim_axi_lite #(
    parameter int ADDRESS_BITS = 12
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    input  logic [ADDRESS_BITS-1:0] awaddr_i,
    input  logic                    awvalid_i,
    output logic                    awready_o,
    input  logic [            31:0] wdata_i,
    input  logic [             3:0] wstrb_i,
    input  logic                    wvalid_i,
    output logic                    wready_o,
    output logic [             1:0] bresp_o,
    output logic                    bvalid_o,
    input  logic                    bready_i,
    input  logic [ADDRESS_BITS-1:0] araddr_i,
    input  logic                    arvalid_i,
    output logic                    arready_o,
    output logic [            31:0] rdata_o,
    output logic [             1:0] rresp_o,
    output logic                    rvalid_o,
    input  logic                    rready_i,
    // The access.
    output logic                    write_o,
    output logic                    read_o,
    output logic                    partial_o,
    output logic                    empty_o,
    output logic [ADDRESS_BITS-1:0] address_o,
    output logic [            31:0] data_o,
    // Its answer. The other two count in the cycle in which answer_i is high.
    input  logic                    answer_i,
    input  logic                    refused_i,
    input  logic [            31:0] data_i
);
  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic idle, takes_write, takes_read, wrote_last_q, refused_q;

  // If a read and a write both wait, they take turns.
  assign idle = !(write_o || read_o || bvalid_o || rvalid_o);
  assign takes_write = idle && awvalid_i && wvalid_i && !(arvalid_i && wrote_last_q);
  assign takes_read = idle && arvalid_i && !takes_write;

  assign wready_o = awready_o;
  assign bresp_o = refused_q ? SlaveError : Okay;
  assign rresp_o = bresp_o;

  always_ff @(posedge clk_i) begin
    // The manager holds an access steady until it is ready, so it is copied a cycle before that.
    awready_o <= takes_write;
    arready_o <= takes_read;
    if (takes_write || takes_read) begin
      address_o <= takes_write ? awaddr_i : araddr_i;
      partial_o <= takes_write && wstrb_i != '1;
      empty_o <= takes_write && wstrb_i == '0;
      wrote_last_q <= takes_write;
    end
    write_o  <= takes_write || write_o && !answer_i;
    read_o   <= takes_read || read_o && !answer_i;
    bvalid_o <= write_o && answer_i || bvalid_o && !bready_i;
    rvalid_o <= read_o && answer_i || rvalid_o && !rready_i;
    if (answer_i) refused_q <= refused_i;

    // A word may be secret, so it does not outlast its access.
    if (takes_write) data_o <= wdata_i;
    else if (answer_i) data_o <= '0;
    if (read_o && answer_i && !refused_i) rdata_o <= data_i;
    else if (rready_i) rdata_o <= '0;

    if (rst_i) begin
      {awready_o, arready_o, write_o, read_o, bvalid_o, rvalid_o, wrote_last_q, refused_q} <= '0;
      {data_o, rdata_o} <= '0;
    end
  end
endmodule
