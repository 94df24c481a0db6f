# Which SQIsign core takes the least energy for a verification at level 1, in IHP's 130 nm cells?
version: 1

design:
  workload: sqisign
  device: sg13g2
  clock_gating: true
  multiplier: folding
  formulas: shallow
  scheduler: list                # quick to compile; `search` saves cycles, and hardly any energy
  hash_unit: serial
  adder_bits: 82
  write_ports: 1                 # each further port needs further copies of the RAM
  registers: auto
  queue_depth: 4
  parallel_evaluations: 1

sweep:
  # An instruction works in GF(p).
  - {guard_bits: 6, read_ports: [1, 2], multiplier_interval: [1, 2, 4, 12, 36]}
  # An instruction works in GF(p²), so fewer values pass the register file.
  - {word: fp2, read_ports: [1, 2], multiplier_interval: [1, 2, 4, 12, 36]}
  - {word: fp2, read_ports: 1, multiplier_interval: [1, 2, 4], karatsuba_levels: [1, 2]}
  - {word: fp2, read_ports: 2, pipelines: 2, karatsuba_levels: [0, 2]}
  # The same without gates on the clock.
  - {word: fp2, read_ports: 1, multiplier_interval: [1, 4, 36], clock_gating: false}

objectives: [total_kge, time_ms, energy_uj]
