# One small core with the pipelined multiplier for SQIsign at level 1, to export and route on an ECP5.
version: 1

design:
  workload: sqisign
  device: lfe5u-85f
  multiplier: pipelined
  multiplier_interval: 7
  multiplier_depth: 2
  adder_bits: 109                # three passes
  registers: auto
  scheduler: list
  queue_depth: 5
  parallel_evaluations: 4
  inversion: shallow
