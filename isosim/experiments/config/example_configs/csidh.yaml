# A CSIDH-512 key generation on an Artix-7, over the multiplier's width and the batches of degrees.
version: 1

design:
  workload: csidh
  device: xc7a200t
  multiplier: pipelined
  scheduler: list
  inversion: shallow
  registers: auto
  adders: 2
  forwarding: true

sweep:
  multiplier_interval: [3, 6, 11]
  batches: [1, 5, 15]

samples: 4                       # the cycles vary with the random points
objectives: [slices, time_ms]
