# own.yaml
design:
  prime: {e2: 8, e3: 6, f: 7}
  multipliers: 1
  multiplier:
    {latency: 3, interval: 1, luts: 100, ffs: 130, dsps: 6, clock_mhz: 120,
     verilog: three_steps.sv, module: three_steps}
