// Moves an instruction's address by the call's key bit or queue slot.
module isosim_address_map #(
    parameter int ADDRESS_BITS = 8,
    parameter int INDEX_BITS = 4,
    parameter int SLOT_REGISTERS = 4,
    // Below this address, a key bit of 1 exchanges each even register with the next.
    parameter int SWAPPED_REGISTERS = 2
) (
    input  logic [ADDRESS_BITS-1:0] address_i,
    input  logic                    key_bit_i,
    input  logic [  INDEX_BITS-1:0] slot_i,
    output logic [ADDRESS_BITS-1:0] address_o
);
  logic swap;

  assign swap = key_bit_i && $signed(32'(address_i)) < SWAPPED_REGISTERS;
  assign address_o = (address_i ^ ADDRESS_BITS'(swap)) + ADDRESS_BITS'(slot_i * SLOT_REGISTERS);
endmodule
