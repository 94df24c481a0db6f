# To make these numbers again: isosim sweep manifest.yaml --out DIR
version: 1
design: {multiplier: pipelined, registers: 128}
sweep:
- workload: [sidh]
  prime:
  - {e2: 8, e3: 6, f: 7}
  multiplier_interval: [1, 2]
  device: [lfe5u-85f, osu018]
- workload: [sidh]
  prime:
  - {e2: 8, e3: 6, f: 7}
  adders: [2]
  read_ports: [4]
  forwarding: [true]
  register_memory: [lut]
  cores: [2]
- workload: [csidh]
  degrees:
  - [3, 5, 7]
  registers: [256]
  device: [lfe5u-85f]
seed: 3
objectives: [area, time_ms]
limits: {ffs: 20000.0}
weights: {dsps: 100.0, brams: 200.0}
shared_front: false
log: []
provenance:
  isosim: 0.1.0+4ce05ff66ff4
  python: 3.11.7
  libraries: {gmpy2: 2.3.2, numpy: 2.4.6, optuna: 5.1.0, ortools: 9.15.6755}
  plugins: {}
  calibrations: {}
  results_sha256: 
    ecda689d420e0e27507e67dbe9d68d2879242fa8a5dec3f64bd5856faeeb92c1
