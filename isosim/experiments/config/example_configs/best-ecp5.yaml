# SIDH at p434 on an ECP5: the least LUTs × time. `isosim confirm` routes what it finds.
# Interval 7 takes nearly all multiplier blocks, and with some seeds the router does not finish.
version: 1

design: {prime: p434, device: lfe5u-85f}

sweep:
  - preset: optimized
    multiplier: pipelined
    multiplier_interval: [7, 13, 25]
    multiplier_depth: [1, 2, 3]
    adder_bits: [109, 218]       # four passes, or two
  - preset: koziel2018           # the paper's core; with 6 multipliers it does not fit
    multipliers: [2, 4]

objectives: [luts, time_ms]
