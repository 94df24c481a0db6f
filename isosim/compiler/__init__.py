"""The shared compiler. `driver.py` runs its passes in order."""
