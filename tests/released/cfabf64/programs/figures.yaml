# figures.yaml
design:
  prime: p434
  multipliers: 2
  multiplier: {latency: 30, interval: 6, luts: 9000, ffs: 7000, dsps: 300, clock_mhz: 180}
