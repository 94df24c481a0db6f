"""`python -m isosim`, which is the command `isosim`."""

from isosim.cli import main

main(prog_name="isosim")
