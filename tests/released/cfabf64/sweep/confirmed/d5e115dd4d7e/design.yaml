version: 1
design:
  preset: koziel2018
  machine: systolic
  workload: csidh
  device: lfe5u-85f
  degrees: [3, 5, 7]
  exponent_bound: 5
  batches: 5
  batching: interleaved
  order: descending
  scheduler: greedy
  search_steps: 20000
  search_seed: 0
  solver_budget: 1.0
  overlap: false
  inversion: window
  multiplier: pipelined
  multiplier_interval: 1
  adders: 1
  adder_bits: 256
  adder_style: ripple
  inversion_unit: false
  registers: 256
