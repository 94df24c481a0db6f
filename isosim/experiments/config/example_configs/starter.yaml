# isosim run FILE              simulates `design` alone
# isosim sweep FILE --out DIR  simulates every combination under `sweep`, and draws the front
version: 1

design:
  preset: koziel2018    # the systolic SIDH core, on a Virtex-7; any other key overrides it
  prime: p503           # p434, p503, p751, p1019, p1533, or {e2: 62, e3: 40, f: 5}

sweep:
  multipliers: {from: 2, to: 12, step: 2}   # both ends included; two to an array
  radix_bits: [16, 24]                      # the word of one processing element
  scheduler: [greedy, list]                 # the paper's, and one that follows the critical path

limits: {dsps: 600}     # the device's capacity always applies too
objectives: [slices, time_ms]
