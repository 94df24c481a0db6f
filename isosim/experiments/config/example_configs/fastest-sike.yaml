# Fast SIKEp751 cores with the pipelined multiplier, beside Tian, Wu and Wang's 9.3 ms.
version: 1

design:
  preset: optimized
  workload: sike
  prime: p751
  multiplier: pipelined
  adder_style: fast
  adder_bits: 751
  queue_depth: 20
  parallel_evaluations: 12

sweep:
  - {multiplier_interval: [1, 3], adders: 2, inversion_unit: [false, true]}
  - {multiplier_interval: 1, adders: [2, 4], forwarding: true, inversion_unit: true, inverter_adders: 2}
  - {multiplier_interval: [1, 3, 5, 9]}

objectives: [slices, time_ms]
