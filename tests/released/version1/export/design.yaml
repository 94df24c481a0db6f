version: 1
design:
  preset: koziel2018
  machine: systolic
  workload: sidh
  device: xc7vx690t
  prime: {e2: 22, e3: 3, f: 13}
  formulas: cln16
  strategy: ratio
  strategy_ratio: 2.0
  queue_depth: 12
  parallel_evaluations: 6
  randomize: false
  scheduler: greedy
  search_steps: 20000
  search_seed: 0
  solver_budget: 1.0
  overlap: false
  inversion: window
  multiplier: systolic
  multipliers: 2
  radix_bits: 8
  zero_words: keep
  adders: 1
  adder_bits: 256
  adder_style: ripple
  inversion_unit: false
  registers: 256
