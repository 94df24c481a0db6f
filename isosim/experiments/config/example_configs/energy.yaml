# Which SQIsign core takes the least energy for a verification at level 1, in IHP's 130 nm cells?
version: 1

design:
  preset: optimized
  workload: sqisign
  device: sg13g2
  clock_gating: true
  scheduler: list                # quick to compile; `search` saves cycles, and hardly any energy
  multiplier: folding
  hash_unit: serial
  adder_bits: 334                # the whole register in one cycle, with no pipeline to clock
  write_ports: 1                 # each pair of a read and a write port has a copy of the RAM
  registers: auto
  queue_depth: 6
  parallel_evaluations: 1

sweep:
  # An instruction works in GF(p).
  - {guard_bits: 6, read_ports: 1, multiplier_interval: [2, 4, 12, 36]}
  # An instruction works in GF(p²), so fewer values pass the register file.
  - {word: fp2, read_ports: 1, multiplier_interval: [1, 2, 4, 12, 36]}
  - {word: fp2, read_ports: 1, multiplier_interval: [1, 2], karatsuba_levels: [1, 2]}
  - {word: fp2, read_ports: 2, pipelines: [1, 2]}
  - {word: fp2, read_ports: 4, write_ports: 2, pipelines: 2}
  # Without gates on the clock.
  - {word: fp2, read_ports: 1, multiplier_interval: [1, 4, 36], clock_gating: false}

objectives: [total_kge, time_ms, energy_uj]
