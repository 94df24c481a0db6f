# SIKE at p434 on a Virtex-7, with the optimiser on, over three architectures.
version: 1

design: {preset: optimized, workload: sike, prime: p434}

sweep:
  - machine: carmela             # a small processor with one multiplier
    mac_bits: [64, 128, 256]
  - machine: systolic            # the core of Koziel et al. 2018, with its arrays
    multipliers: [2, 4, 6, 8]
    radix_bits: [17, 24, 32]
  - machine: systolic            # the same core with one wide multiplier
    multiplier: pipelined
    multiplier_interval: [1, 2, 4, 8, 16]
    adders: [1, 2]

objectives: [slices, time_ms]
log: [x, y]
