# A small core that verifies SQIsign at level 1 in under 15 million cycles, in IHP's 130 nm process.
version: 1

design:
  workload: sqisign
  level: 1
  device: sg13g2
  clock_gating: true

  machine: word-serial
  pacing: none
  host_cycles: 0
  frequency_mhz: auto
  ram_ports: 1
  # Six such words hold the prime with its guard bits, and five of those of p + 1 are zero.
  word_bits: 56
  guard_bits: 8
  zero_words: drop
  sums_of_products: true
  hash_unit: serial

  strategy: machine-aware
  queue_depth: 3
  inversion: short
  rom_limit_kbit: 185
