# The SIDH core of Koziel et al. 2018 at p503, over its multipliers, radix and isogeny strategy.
version: 1

design: {preset: koziel2018, prime: p503}

sweep:
  - multipliers: {from: 2, to: 16, step: 2}
    radix_bits: [12, 16, 17, 23, 24, 32]
    strategy_ratio: [1, 1.5, 2, 3]
  - multipliers: {from: 2, to: 16, step: 2}
    radix_bits: [12, 16, 17, 23, 24, 32]
    strategy: balanced

objectives: [slices, time_ms]
