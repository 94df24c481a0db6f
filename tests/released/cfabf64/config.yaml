# Tiny cores on three technologies, and a workload whose cycles are a mean over samples.
version: 1
seed: 3
design: {multiplier: pipelined, registers: 128}
sweep:
  - workload: sidh
    prime: {e2: 8, e3: 6, f: 7}
    multiplier_interval: [1, 2]
    device: [lfe5u-85f, osu018]
  - workload: sidh
    prime: {e2: 8, e3: 6, f: 7}
    adders: 2
    read_ports: 4
    forwarding: true
    register_memory: lut
    cores: 2
  - workload: csidh
    degrees: [[3, 5, 7]]
    registers: 256
    device: lfe5u-85f
limits: {ffs: 20000}
