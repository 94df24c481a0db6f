# SQIsign's verification at level 1, from a microcontroller to the fastest core: what area buys.
version: 1

design: {workload: sqisign, device: sg13g2}

sweep:
  # A processor has no area here, so it is drawn as a line at its time.
  - {preset: seo2021, frequency_mhz: 24, name: Cortex-M4 at 24 MHz}
  - {preset: seo2021, frequency_mhz: 168, name: Cortex-M4 at 168 MHz}
  - &serial
    machine: word-serial
    preset: optimized
    pacing: none
    host_cycles: 0
    frequency_mhz: auto
    zero_words: drop
    guard_bits: 8
    sums_of_products: true
    hash_unit: serial
    rom_limit_kbit: 200
    queue_depth: 3
    ram_ports: 1
    word_bits: [32, 56]
  - {<<: *serial, queue_depth: 4, ram_ports: [1, 3], word_bits: 56}
  - &systolic
    machine: systolic
    preset: optimized
    scheduler: list
    multiplier: folding
    registers: auto
    queue_depth: 4
    overlap: false
    read_ports: 2
    write_ports: 1
    adder_bits: 334
    adder_style: fast
    forwarding: true
    guard_bits: 6
    adders: 1
    multiplier_interval: [2, 7, 20]
  - <<: *systolic
    word: fp2
    pipelines: 2
    adders: 2
    multiplier_interval: 1
    read_ports: 6
    write_ports: 3
    queue_depth: 8
    parallel_evaluations: 4
    overlap: true

objectives: [total_kge, time_ms]
log: [x, y]
