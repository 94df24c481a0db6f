"""What a machine or a workload offers to `isosim explore`."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

Choices: TypeAlias = Mapping[str | tuple[str, ...], Sequence[object]]
"""The values that are worth trying for each key. Of two that do equally well, the first is kept.

Keys that only make sense together form a tuple, and each of their values is a tuple too.
"""


class Offer(NamedTuple):
    """One kind of design, such as the cores with a certain multiplier."""

    first: Mapping[str, object]
    """The keys of the design that the search starts from, over the preset `optimized`.

    It may also suggest values for keys that only some workloads have.
    """
    choices: Choices = MappingProxyType({})
