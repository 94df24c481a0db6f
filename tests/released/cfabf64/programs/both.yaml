# both.yaml
design:
  prime: {e2: 8, e3: 6, f: 7}
sweep:
  - machine: systolic
    radix_bits: 8
    multipliers: [2, 4]
  - machine: mine:Keys
    latency: [4, 12]
    write_ports: [1, 2]
objectives: [slices, time_ms]
