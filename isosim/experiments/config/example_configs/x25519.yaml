# X25519 on the Zynq-7020, beside Sasdrich and Güneysu's core on the same device.
version: 1

design: {preset: optimized, workload: x25519, device: xc7z020}

sweep:
  - {multipliers: [2, 4], radix_bits: [17, 24], registers: auto}
  - multiplier: pipelined
    multiplier_interval: [4, 8, 16]
    registers: auto
    forwarding: true
  - multiplier: folding          # its reduction uses the form of 2^255 − 19
    multiplier_interval: [4, 8, 16]
    guard_bits: 1
    read_ports: 2
    write_ports: 1
    registers: auto

objectives: [slices, time_ms]
log: [x, y]
