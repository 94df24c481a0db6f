from isosim.cli import main

main(prog_name="isosim")
