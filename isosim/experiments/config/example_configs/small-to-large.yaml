# SIKEp751 from a microcontroller to the largest systolic core: what an accelerator buys.
version: 1

design: {workload: sike, prime: p751}

sweep:
  # A processor has no FPGA area, so it is drawn as a line at its time.
  - {preset: seo2021, frequency_mhz: 24, name: Cortex-M4 at 24 MHz}
  - {preset: seo2021, frequency_mhz: 168, name: Cortex-M4 at 168 MHz}
  # Its clock is assumed, as none is published.
  - machine: word-serial
    device: xc7vx690t
    word_bits: [16, 32, 64]
  - machine: carmela
    device: xc7vx690t
    mac_bits: [64, 128, 256]
  - machine: systolic
    multipliers: [2, 4, 8, 12, 16]
    radix_bits: [16, 24]

objectives: [slices, time_ms]
log: [x, y]
