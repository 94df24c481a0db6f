version: 1
design: {preset: koziel2018, machine: systolic, workload: x25519, device: 
    lfe5u-85f, scheduler: greedy, search_steps: 20000, search_seed: 0, 
    solver_budget: 1.0, overlap: false, inversion: window, multiplier: pipelined,
  multiplier_interval: 5, adders: 1, adder_bits: 256, adder_style: ripple, 
    inversion_unit: false, registers: auto}
