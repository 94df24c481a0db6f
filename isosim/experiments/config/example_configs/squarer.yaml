# What a squarer gains for X25519, beside a multiplier that is made faster instead.
version: 1

design:
  preset: optimized
  workload: x25519
  device: xc7a200t
  multiplier: pipelined
  adders: 2
  registers: auto
  forwarding: true

sweep:
  multiplier_interval: [1, 2, 4, 8, 16]
  squarer_interval: [none, 2, 4, 8, 16]

objectives: [dsps, cycles]
log: [x]
