# To make these numbers again: isosim sweep manifest.yaml --out DIR
version: 1
design:
  prime: {e2: 22, e3: 3, f: 13}
  workload: sidh
sweep:
- machine: [systolic]
  multipliers: {from: 2, to: 4, step: 2}
  radix_bits: [8, 11, 32]
- machine: [systolic]
  multiplier:
  - pipelined
  - {latency: 9, interval: 2, luts: 900, ffs: 700, dsps: 9, clock_mhz: 180}
- machine: [carmela]
  mac_bits: [64, 128]
  device:
  - {name: small, family: artix7, dsps: 50}
- machine: [word-serial, cortex-m4]
seed: 3
objectives: [slices, time_ms]
limits: {dsps: 60.0}
weights: {dsps: 102.0, brams: 116.0}
shared_front: false
log: [x, y]
provenance:
  isosim: 0.1.0+63240ea75917
  python: 3.11.7
  libraries: {gmpy2: 2.3.2, numpy: 2.4.6, optuna: 5.1.0, ortools: 9.15.6755}
  plugins: {}
  calibrations: {}
  results_sha256: 
    f7896bbd2b8e3dc221363764150d5f5655d8e8657de94f0baafcd1bfe39348e5
