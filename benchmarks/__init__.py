"""Speed, as ratios within one run. `python -m benchmarks [NAME]...` runs some or all."""
