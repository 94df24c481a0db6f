"""From routines to an image: lowering, register allocation and linking."""
