# strategies.yaml
design: {prime: p434}
sweep:
  strategy: [balanced, ratio, "splitting:thirds"]
