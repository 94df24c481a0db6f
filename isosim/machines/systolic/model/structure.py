"""The components and paths of the systolic core, from its technology's cost model."""

from isosim.machines.systolic.model.costs import counted, probed, register_file
from isosim.machines.systolic.model.costs.memories import memories
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.technologies.calibration import CLOCK
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology

_KEYS = {
    "prime_bits": "prime",
    "adder_block_bits": "adder_bits",
    "adder_stages": "adder_bits",
    "dropped_words": "zero_words",
    "array_depth": "multiplier_depth",
    "pipeline_stages": "multiplier",
    "pipeline_depth": "multiplier_depth",
    "digit_bits": "multiplier_interval",
    "multipliers_by_figures": "multiplier",
    "quotient_products": "prime",
    "general_rounds": "prime",
    "registers_in_luts": "register_memory",
    "registers_in_flip_flops": "register_memory",
    "inverters": "inversion_unit",
    "testers": "workload",
    keccak.NAME: "workload",
}
"""The design key behind each parameter of the fit."""


def structure(
    machine: SystolicMachine, image: Image, technology: Technology, hashes: bool = False
) -> Structure:
    """The whole core, with a Keccak unit if it `hashes`."""
    is_counted = technology.cost_model == "counted"
    core = (counted if is_counted else probed).core(machine, image, technology)
    stored = memories(machine, image, technology)
    components = [part._replace(**stored.get(part.name, {})) for part in core.components]
    parameters = {
        "prime_bits": machine.modulus.bit_length(),
        "adder_block_bits": machine.adder_block_bits,
        "adder_stages": machine.adder_stages,
        **core.parameters,
    }
    # A parameter that no fitted design has marks the estimate as extrapolated.
    parameters |= register_file.parameters(machine, technology)
    if machine.wiring.adders > 1:
        parameters["adders"] = machine.wiring.adders
    if machine.tests:
        parameters["testers"] = len(machine.wiring.adder_units)
    if machine.inversion_unit:
        parameters["inverters"] = 1
        if machine.inverter_adders > 1:
            parameters["inverter_adders"] = machine.inverter_adders
    if hashes:
        components.append(keccak.component(technology))
        if is_counted:  # Only published cores of the 7 series were measured with one.
            parameters[keccak.NAME] = 1
    # A multiplier's own figures are a Xilinx device's, and say nothing about another technology.
    unknown = (*technology.resources, CLOCK) if is_counted and not core.paths else ()
    return Structure("systolic", tuple(components), core.paths, parameters, _KEYS, unknown)
