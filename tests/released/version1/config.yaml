# Two machines on a small prime, with every top-level key that a plain sweep can have.
version: 1
seed: 3
design: {prime: {e2: 22, e3: 3, f: 13}, workload: sidh}
sweep:
  - machine: systolic
    multipliers: {from: 2, to: 4, step: 2}
    radix_bits: [8, 11, 32]
  - machine: systolic
    multiplier:
      - pipelined
      - {latency: 9, interval: 2, luts: 900, ffs: 700, dsps: 9, clock_mhz: 180}
  - machine: carmela
    mac_bits: [64, 128]
    device: {name: small, family: artix7, dsps: 50}
  - machine: [word-serial, cortex-m4]
objectives: [slices, time_ms]
limits: {dsps: 60}
weights: {dsps: 102, brams: 116}
shared_front: false
log: [x, y]
