# SQIsign at level 1 on an Artix-7 200T: what each technique of arithmetic buys, one after the other.
version: 1

design:
  preset: optimized
  workload: sqisign
  device: xc7a200t
  registers: auto
  queue_depth: 8
  parallel_evaluations: 4
  adder_bits: 334                # the whole register in one cycle
  adder_style: fast
  forwarding: true

sweep:
  # Every operation reduces, and works in GF(p).
  - {multiplier: pipelined, adders: 4}
  # The reduction fits the prime.
  - {multiplier: folding, adders: 4}
  # Additions do not reduce, so two adders do the work of four. Then products are summed too.
  - {multiplier: folding, adders: 2, guard_bits: 6, sums_of_products: [false, true]}
  # An instruction works in GF(p²), so one adder does the work of those two. Then a second multiplier.
  - {multiplier: folding, word: fp2, pipelines: [1, 2]}
  # A second adder. Then a small program.
  - {multiplier: folding, word: fp2, pipelines: 2, adders: 2, rom_limit_kbit: [none, 300]}

objectives: [slices, time_ms]
