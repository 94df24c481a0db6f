# One loadable core for a root of trust. Here it verifies ECDSA on P-256. With another `workload` and
# no `curve`, the same Verilog verifies SQIsign at levels 1 and 3, or computes X25519.
version: 1

design:
  workload: ecdsa
  curve: P-256
  device: sg13g2

  machine: word-serial
  pacing: none
  host_cycles: 0
  frequency_mhz: auto
  word_bits: 64
  guard_bits: 6
  zero_words: drop
  sums_of_products: true
  hash_unit: serial
  inversion: short

  loadable: true
  max_prime_bits: 505
  max_key_bits: 2048
  max_registers: 192
  max_program_words: 8192
  max_steps: 4096
