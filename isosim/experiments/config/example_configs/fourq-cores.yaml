# The FourQ processor of Järvinen et al. 2016, over its number of cores. The paper's Zynq-7020 has
# the DSP blocks for 13; this larger device shows where the shared scalar unit runs out.
version: 1

design: {preset: jarvinen2016, device: xc7a200t}

sweep:
  cores: {from: 1, to: 20}

objectives: [slices, operations_per_second]
log: [x]
