"""What the reader of an estimate must be told."""

from isosim.models.technologies.calibration import CLOCK, Estimate
from isosim.models.technologies.devices import UNNAMED_FAMILY, Device

NO_FAMILY = "The device has no `family`, so its figures are those of a Virtex-7."


def estimate_notes(estimate: Estimate, device: Device) -> list[str]:
    """A sentence for each reason to doubt an estimate, or why it is missing."""
    technology, notes = device.technology, []
    if not estimate.components:
        return []  # The machine is a processor, to which no device applies.
    if device.family == UNNAMED_FAMILY:
        notes.append(NO_FAMILY)
    elif estimate.basis.get(CLOCK) == "assumed" and "frequency_mhz" not in estimate.outside:
        notes.append(
            f"No clock was measured on {technology.name}, so it is assumed to be the Virtex-7's. "
            "`isosim calibrate` learns it from Vivado's reports."
        )
    if estimate.extrapolated:
        notes.append(
            f"Extrapolated, with an unknown error: {', '.join(estimate.extrapolated)}. These keys "
            f"lie outside the fitted designs: {', '.join(estimate.outside)}."
        )
    if getattr(estimate.area, technology.resources[0]) is None:
        notes.append(
            f"The logic of this design has no estimate on {device.name}. For a machine with "
            "Verilog, `isosim characterise --device` measures and fits one."
        )
    elif device.memories:
        notes.append("The area and the clock are before layout, and the memories take no time.")
        unknown = "This machine gives only the size of its memories, so `total_kge` is unknown."
        notes.append(device.memories.note() if estimate.area.total_kge else unknown)
        notes.append(_energy_note(estimate, device))
    return notes


def _energy_note(estimate: Estimate, device: Device) -> str:
    if not estimate.prices_pj:
        return (
            f"The energy is unknown. It needs a fit on {device.name}, which `isosim characterise` "
            "makes, and the energy of each unit and each memory."
        )
    cores = " It is one run's, and the power is that of all the cores." * (estimate.runs > 1)
    return f"The energy leaves out wires, the clock tree and glitches, so a chip takes more.{cores}"
