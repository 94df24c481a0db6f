"""A coprocessor with one multiply-accumulate unit, like those of Jao's slides (2018)."""
