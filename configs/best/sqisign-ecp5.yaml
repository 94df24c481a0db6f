# The core with the least LUTs × time that we have routed for SQIsign at level 1 on the ECP5.
version: 1

design:
  preset: optimized
  workload: sqisign
  device: lfe5u-85f
  multiplier: folding
  word: fp2
  multiplier_interval: 2
  karatsuba_levels: 1            # 150 of the device's 156 multiplier blocks
  multiplier_depth: 4            # with less, a carry crosses the chip within one cycle
  guard_bits: 5
  adder_bits: 110                # three stages
  adder_style: ripple
  read_ports: 2
  write_ports: 1
  hash_unit: serial
  registers: auto
  queue_depth: 8
  parallel_evaluations: 8
