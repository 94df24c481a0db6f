# SQIsign verification at level 1 on an Artix-7 200T, from a small core to the fastest.
version: 1

design:
  preset: optimized
  workload: sqisign
  device: xc7a200t
  registers: auto
  queue_depth: 8
  parallel_evaluations: 4
  adder_bits: 334                # the whole register in one cycle
  adder_style: fast
  forwarding: true

sweep:
  # Every operation reduces, and works in GF(p).
  - {multiplier: pipelined, multiplier_interval: [1, 2, 4, 7], adders: [1, 2, 4]}
  # No addition reduces.
  - {multiplier: folding, multiplier_interval: [1, 2, 4, 7], guard_bits: 6, adders: [1, 2]}
  # An instruction works in GF(p²).
  - {multiplier: folding, multiplier_interval: [1, 2, 4], word: fp2, read_ports: 2, write_ports: 1}
  - {multiplier: folding, word: fp2, pipelines: 2, adders: [1, 2]}

objectives: [slices, time_ms]
