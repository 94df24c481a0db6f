# The fastest SIKEp751 design that fits an Artix-7 100T, over two architectures.
# The device's 240 DSP blocks rule out the larger systolic cores.
version: 1

design: {preset: optimized, workload: sike, prime: p751, device: xc7a100t}

sweep:
  - machine: carmela
    mac_bits: [64, 128, 256]
  - machine: systolic
    multipliers: [2, 4, 6]
    radix_bits: [17, 24, 32]
    zero_words: drop          # no DSP blocks for the zero words of p + 1
    adder_style: fast
    adder_bits: 751
  - machine: systolic
    multiplier: pipelined
    multiplier_interval: [5, 9, 15]
    adder_style: fast
    adder_bits: 751

objectives: [slices, time_ms]
log: [x, y]
