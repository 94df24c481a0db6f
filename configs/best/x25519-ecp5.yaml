# The core with the least LUTs × time that we have routed for X25519 on the ECP5.
version: 1

design:
  preset: optimized
  workload: x25519
  device: lfe5u-85f
  multiplier: folding
  multiplier_interval: 8         # digits of 33 bits, on two rows of 15 multiplier blocks
  multiplier_depth: 4            # gives the carries' look-ahead a cycle of its own
  guard_bits: 1
  adder_bits: 65
  read_ports: 2
  write_ports: 1
  registers: auto
