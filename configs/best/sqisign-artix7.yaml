# The fastest core that we have synthesised for SQIsign verification at level 1 on an Artix-7 200T.
version: 1

design:
  preset: optimized
  workload: sqisign
  device: xc7a200t
  multiplier: folding
  word: fp2
  pipelines: 2
  adders: 2
  adder_bits: 334                # the whole register in one cycle
  adder_style: fast
  forwarding: true
  registers: auto
  queue_depth: 8
  parallel_evaluations: 4
