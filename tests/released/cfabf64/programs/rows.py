# rows.py
import isosim


def one_row_a_cycle(modulus, radix_bits):
    words = -(-(modulus.bit_length() + 2) // radix_bits)
    if radix_bits > 34:
        raise isosim.InfeasibleError("radix_bits: this multiplier takes at most 34")
    return isosim.MultiplierFigures(
        latency=words + 6,
        interval=words,
        luts=6 * words * radix_bits,
        ffs=5 * words * radix_bits,
        dsps=2 * words * (1 if radix_bits <= 17 else 4),
        clock_mhz=150,
    )
