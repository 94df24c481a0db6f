# SIDH at p751 with the hardware free: the least area × time, beside Koziel et al.'s Table 8.
version: 1

design: {preset: optimized, prime: p751, adder_style: fast, adder_bits: 751}

sweep:
  - multiplier: pipelined
    multiplier_interval: [3, 5, 9, 12, 15]    # each fills its DSP blocks well
    adders: [1, 2]
  - multipliers: [4, 6]                       # the paper's arrays, at their most frugal
    radix_bits: 17
    zero_words: drop

objectives: [slices_time, dsps_time]
log: [x, y]
