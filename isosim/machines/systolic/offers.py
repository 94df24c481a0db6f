"""The cores that are worth trying for a prime and a technology."""

from isosim.algorithms.outline import uses_extension
from isosim.algorithms.workload import Workload
from isosim.design.offers import Choices, Offer
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

_INTERVALS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_ADDER_STAGES = (1, 2, 3, 4, 5, 6, 8, 10)
_LEAST_ADDER_BITS = 24
_LEAST_DIGIT_BITS = 8
# About so many guard bits lengthen an operand.
_MARGIN_BITS = 4

_PORTS = (
    (1, 2, 1),
    (1, "auto", "auto"),
    (1, 4, 1),
    (2, 2, 1),
    (2, "auto", "auto"),
    (2, 4, 2),
    (4, "auto", "auto"),
)
"""Adders, read ports and write ports. A further adder only pays with the ports to feed it."""

# The scalar unit of FourQ's other method is not built here.
_PROGRAM = {"registers": "auto", "point_formulas": "minus3", "method": "ladder"}
_NARROW = {"queue_depth": 8, "parallel_evaluations": 2, "read_ports": 2, "write_ports": 1}
_FOLDING = {"multiplier": "folding", "guard_bits": 4}
_WIDE = {"queue_depth": 12, "parallel_evaluations": 6, "side_by_side": True}


def offers(workload: Workload, technology: Technology) -> list[Offer]:
    """One for each multiplier, and two for words of GF(p²) if the workload computes there."""
    bits = workload.program.modulus.bit_length()
    core = _core_choices(workload, technology)
    wide: Choices = {
        "multiplier_interval": _intervals(bits, technology),
        "multiplier_depth": (1, 2, 3, 4),
        "karatsuba_levels": (0, 1, 2),
    }
    arrays: Choices = {
        "multipliers": (2, 4, 6, 8, 12),
        "radix_bits": (16, 17, 24, 34),
        "multiplier_depth": (1, 2),
    }
    offered = [
        Offer(
            {**_NARROW, **_FOLDING, "word": "fp", "pipelines": 1, "multiplier_interval": 4},
            {**core, **wide, "guard_bits": (0, 1, 2, 3, 4, 6), "sums_of_products": (False, True)},
        ),
        Offer({**_NARROW, "multiplier": "pipelined", "multiplier_interval": 8}, {**core, **wide}),
        Offer(
            {**_NARROW, "multiplier": "systolic", "multipliers": 2, "zero_words": "drop"},
            {**core, **arrays},
        ),
    ]
    if uses_extension(workload.program):
        # A second pipeline only pays with a second adder and with operands that fit the device.
        words = {**_WIDE, **_FOLDING, "word": "fp2"}
        choices = {**core, **wide, "guard_bits": (2, 3, 4, 6)}
        offered += (Offer({**words, "pipelines": n, "adders": n}, choices) for n in (1, 2))
    return [offer._replace(first={**_PROGRAM, **offer.first}) for offer in offered]


def _core_choices(workload: Workload, technology: Technology) -> Choices:
    """All but those of the multiplier. Only an adder's number of stages matters."""
    bits = workload.program.modulus.bit_length()
    widths = sorted({max(ceil_div(bits, stages), _LEAST_ADDER_BITS) for stages in _ADDER_STAGES})
    # A wide stage may only pay if it is also fast, so the two keys change together.
    adders = [("ripple", width) for width in widths] + [("fast", width) for width in widths[-3:]]
    return {
        ("adders", "read_ports", "write_ports"): _PORTS,
        ("adder_style", "adder_bits"): adders,
        "forwarding": (False, True),
        "read_latency": (2, 1),
        "register_memory": ("block", "flip-flops" if technology.is_cells else "lut"),
        ("inversion_unit", "inverter_adders"): ((False, 1), (True, 1), (True, 2)),
        "inversion": ("short", "shallow"),
        "hash_unit": ("serial", "parallel") if workload.hashes else (),
        "overlap": (False, True) if workload.program.walks else (),
    }


def _intervals(bits: int, technology: Technology) -> list[int]:
    """With multiplier blocks, also the shortest at which a digit takes only a few rows of them."""
    intervals = set(_INTERVALS)
    if technology.multiplier:
        digits = (rows * technology.multiplier.narrow for rows in (1, 2, 3, 4))
        intervals |= {min(ceil_div(bits + _MARGIN_BITS, digit), 64) for digit in digits}
    return sorted(each for each in intervals if each == 1 or each * _LEAST_DIGIT_BITS <= bits)
