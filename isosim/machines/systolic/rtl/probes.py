"""The modules of the systolic core whose synthesised cost shapes its area and clock model."""

from collections.abc import Iterator
from itertools import product

from isosim.machines.systolic.units.multiplier.pipelined import inventory as pipelined
from isosim.machines.systolic.units.multiplier.pipelined.kind import MAX_DEPTH
from isosim.machines.systolic.units.multiplier.systolic import inventory as arrays
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, pipelined_tiling
from isosim.models.technologies.xilinx import SERIES_7
from isosim.rtl.flows.characterisation import Probe

_PACKAGE = "isosim.machines.systolic"

# Both sides of each step in the count of tiles. A tile one bit wide is made of gates, so the count
# of DSP blocks steps one bit later.
_RADICES = (4, 8, 12, 16, 17, 18, 19, 24, 25, 26, 32, 34, 35, 48, 49, 51, 52, 64)
_DEEP_RADICES = (4, 8, 17, 18, 19, 24, 25, 26, 34, 35, 48, 64)
_WORDS = 4

# Each count of DSP blocks along a digit, and the step to a second chain of them.
_DIGITS = (8, 17, 34, 51, 52, 85)
_OPERAND = 192


def probes() -> Iterator[Probe]:
    """Each module at each size that `module-costs.csv` has a row for."""
    for depth, radices in ((1, _RADICES), (2, _DEEP_RADICES)):
        for radix, reduces in product(radices, (True, False)):
            parameters = {
                **{"RADIX": radix, "WORDS": _WORDS, "WIDTH": radix * _WORDS},
                **{"DROP_ZERO_WORDS": int(not reduces), "HOLD_PRODUCTS": depth - 1},
            }
            curve = arrays.curve(reduces, depth)
            yield Probe(curve, radix, _PACKAGE, "isosim_multipliers", parameters, _WORDS)
    for bits in (16, 64, 128, 256, 512, 768):
        yield _adder("ripple_adder_bit", bits, 1, bits, bits)
        yield _adder("fast_adder_bit", bits, 1, bits, min(bits, CARRY_SELECT_BITS))
    for stages in (1, 2, 3, 4, 6, 12, 24):
        yield _adder("adder_pipeline_bit", stages, stages, 192 // stages, 192 // stages)
    yield from _further_units()
    yield Probe("register_file_bit", 72, _PACKAGE, "isosim_register_file", {"WIDTH": 72}, 72)
    sizes = {"STEP_BITS": 13, "PC_BITS": 16, "LENGTH_BITS": 12, "REPEAT_BITS": 9, "STALL_BITS": 25}
    for index_bits in (4, 8, 9, 10):
        parameters = {**sizes, "INDEX_BITS": index_bits, "KEY_BITS": 2**index_bits}
        yield Probe("sequencer", 2**index_bits, _PACKAGE, "isosim_sequencer", parameters)


def _further_units() -> Iterator[Probe]:
    """Those that the paper's core does not have."""
    for depth, digit, folded in product(range(1, MAX_DEPTH + 1), _DIGITS, (False, True)):
        form = pipelined_tiling(SERIES_7, digit, depth)
        parameters = {
            **{"DIGIT": digit, "OPERAND": _OPERAND, "FOLDED": int(folded)},
            "HOLD_OPERANDS": int(form.hold_operands),
            "HOLD_PRODUCTS": int(form.hold_products),
            "HOLD_SUMS": int(form.hold_sums),
        }
        curve = pipelined.curve(folded, depth)
        yield Probe(curve, digit, _PACKAGE, "isosim_digit_multiplier", parameters, _OPERAND)
    for bits in (64, 256, 768):
        yield Probe("final_sum_bit", bits, _PACKAGE, "isosim_final_sum", {"WIDTH": bits}, bits)
        constants = {"MODULUS": 2 ** (bits - 1) // 3, "SCALE": 2 ** (bits - 2) // 7}
        parameters = {"WIDTH": bits, "STEPS": 3 * bits, **constants}
        yield Probe("inverter_bit", bits, _PACKAGE, "isosim_inverter", parameters, bits)


def _adder(curve: str, size: int, stages: int, chunk_bits: int, block_bits: int) -> Probe:
    bits = stages * chunk_bits
    parameters = {
        "WIDTH": bits - 1,
        "STAGES": stages,
        "CHUNK_BITS": chunk_bits,
        "BLOCK_BITS": block_bits,
        "TWICE_MODULUS": 2 ** (bits - 1) // 3,
    }
    return Probe(curve, size, _PACKAGE, "isosim_adder", parameters, bits)
