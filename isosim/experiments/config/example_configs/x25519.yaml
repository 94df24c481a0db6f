# X25519 on the Zynq-7020, beside Sasdrich and Güneysu's core on the same device.
version: 1

design: {preset: optimized, workload: x25519, device: xc7z020}

sweep:
  - {multipliers: [2, 4], radix_bits: [17, 24], registers: auto}
  - multiplier: pipelined
    multiplier_interval: [4, 8, 16]
    registers: auto
    forwarding: true

objectives: [slices, time_ms]
log: [x, y]
