# What do ports, forwarding and pipeline depth buy? A 2^248-isogeny on an ECP5.
version: 1

design:
  preset: optimized
  search_steps: 500
  workload: chain
  prime: sqisign248
  device: lfe5u-85f
  multiplier: pipelined
  multiplier_interval: 4
  adders: 2
  adder_bits: 126

sweep:
  - {read_ports: 1, write_ports: 1, forwarding: [false, true], multiplier_depth: [1, 2, 3]}
  - {read_ports: 2, write_ports: 1, forwarding: [false, true], multiplier_depth: [1, 2, 3]}
  - {read_ports: 4, write_ports: 2, forwarding: [false, true], multiplier_depth: [1, 2, 3]}

objectives: [luts, time_ms]
