# The core with the least LUTs × time that we have routed for SQIsign at level 1 on the ECP5.
version: 1

design:
  preset: optimized
  workload: sqisign
  device: lfe5u-85f
  multiplier: folding
  multiplier_interval: 4         # 95 multiplier blocks
  multiplier_depth: 4
  guard_bits: 6
  adder_bits: 82
  rom_limit_kbit: 900            # packs the ROMs, which costs no cycle
  read_ports: 2
  write_ports: 1
  hash_unit: serial
  registers: auto
  queue_depth: 8
  parallel_evaluations: 4
