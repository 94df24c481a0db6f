# SQIsign verification at level 1 on an Artix-7: what do adders buy, and what a wider multiplier?
version: 1

design:
  preset: optimized
  workload: sqisign
  device: xc7a200t
  multiplier: pipelined
  registers: auto
  queue_depth: 8
  parallel_evaluations: 4
  adder_bits: 328                # the whole word in one pass
  adder_style: fast
  forwarding: true

sweep:
  - {adders: [1, 2, 3, 4], multiplier_interval: [1, 2, 4, 7]}
  # One adder has the paper's two shared ports. Here it gets ports of its own.
  - {adders: 1, read_ports: 4, write_ports: 2, multiplier_interval: [1, 2, 4, 7]}

objectives: [slices, time_ms]
