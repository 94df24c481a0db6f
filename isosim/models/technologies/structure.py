"""What a machine is made of, in terms that a calibration turns into area and clock."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from isosim.models.technologies.memories import Shape

Terms: TypeAlias = Mapping[str, float]
"""A sum: each quantity is multiplied by the fitted coefficient of its name."""
COUNTED = "counted"
"""The term whose coefficient is 1, and is not fitted."""
PRIME_BITS = "prime_bits"
"""The parameter that says how large a design's parts are."""
GIVEN = "given"
"""The model of a structure whose figures are the user's own."""


def rounded(number: float) -> float:
    """To six significant digits, which is more than any estimate deserves."""
    return float(f"{number:.6g}")


class Stored(NamedTuple):
    """Equal memories, as standard cells price them."""

    shape: Shape
    copies: int = 1
    rom_words: Sequence[int] = ()
    reads: Mapping[str, float] = {}
    writes: Mapping[str, float] = {}
    """These two are sums of events, as in `Memory`."""


class Component(NamedTuple):
    """One part of a machine, as `isosim run` lists it."""

    name: str
    logic: Terms
    """In LUTs on an FPGA. In standard cells it is in kGE, and includes the flip-flops' area."""
    ffs: Terms
    dsps: int = 0
    brams: float = 0
    memory_bits: int = 0
    """The size of its memories, for a technology without block RAM."""
    energy: Mapping[str, Terms] | None = None
    """For each event, the picojoules that one of them costs here. None is unknown."""
    memories: tuple[Stored, ...] = ()
    """Those memories. Their area in standard cells is unknown if only their size is given."""
    rom: Terms | None = None
    ram_kge: float | None = None
    """`Device.with_memories` sets these two, which depend on a library's macros."""


class Structure(NamedTuple):
    """A machine's components and paths on one technology."""

    model: str
    """Designs of one model share their coefficients."""
    components: tuple[Component, ...]
    paths: Mapping[str, Terms]
    """Each unit's longest path, in nanoseconds."""
    parameters: Mapping[str, float]
    """A design is extrapolated if one of these lies outside those of the fitted designs."""
    keys: Mapping[str, str] = {}
    """The design key that sets each parameter, where the two have different names."""
    unknown: tuple[str, ...] = ()
    """The figures that cannot be estimated, as those of one part are not known here."""
    in_primitives: bool = False
    """Whether its terms are the technology's own, whose prices hold for any machine."""
    runs: int = 1
    """How many runs it does at once. Its duties are those of them all."""

    @property
    def has_energy(self) -> bool:
        """Whether each part of the machine is listed, with the cycles in which it works."""
        return not self.unknown and all(part.energy is not None for part in self.components)

    def without(self, name: str) -> "Structure":
        """The same machine with no component, and no parameter, of this name."""
        return self._replace(
            components=tuple(part for part in self.components if part.name != name),
            parameters={other: value for other, value in self.parameters.items() if other != name},
        )

    @staticmethod
    def given(
        *, luts: int, ffs: int, dsps: int = 0, brams: float = 0, clock_mhz: float
    ) -> "Structure":
        """A machine that is known by its figures, which are taken to hold on the design's FPGA."""
        whole = Component("machine", {COUNTED: luts}, {COUNTED: ffs}, dsps, brams)
        return Structure(GIVEN, (whole,), {"machine": {COUNTED: 1000 / clock_mhz}}, {})
