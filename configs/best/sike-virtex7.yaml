# The fastest core that we know for SIKEp751's encapsulation and decapsulation on a Virtex-7.
version: 1

design:
  preset: optimized
  workload: sike
  prime: p751
  formulas: shallower
  side_by_side: true
  multiplier: folding
  word: fp2
  pipelines: 2
  guard_bits: 3                  # with more, the products need more DSP blocks than the device has
  karatsuba_levels: 1
  adders: 2
  adder_bits: 760                # the whole register in one cycle
  adder_style: fast
  forwarding: true
  inversion_unit: true
  inverter_adders: 2
  registers: auto
  queue_depth: 20
  parallel_evaluations: 12
