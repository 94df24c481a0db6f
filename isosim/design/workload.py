"""What a workload gives the experiments. Each built-in is a folder of `isosim/workloads`."""

from abc import ABC, abstractmethod
from inspect import getattr_static, isfunction
from pathlib import Path
from typing import Any, ClassVar

from isosim.algorithms.workload import Workload
from isosim.design.keys import Keys
from isosim.design.offers import Choices
from isosim.registry import Registry, subclass_of
from isosim.strategies.expansion import WalkOptions
from isosim.strategies.traversal import STRATEGIES


class WorkloadKeys(Keys, ABC):
    """A workload's design keys, as fields. The design key `workload` names a subclass."""

    driver: ClassVar[Path | None] = None
    """The folder with the templates of the protocol's C calls, for an export with a bus."""
    offered: ClassVar[Choices] = {}
    """What `explore` may try: values, in order, of the keys that leave the `problem` as it is."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        # Without its `@property`, the method itself would become the title, which JSON cannot hold.
        if isfunction(title := getattr_static(cls, "problem", None)):
            cls.problem = property(title)  # type: ignore[method-assign, assignment]

    @abstractmethod
    def workload(self) -> Workload:
        """The protocol that these values of the keys describe."""

    @property
    @abstractmethod
    def problem(self) -> str:
        """Such as "SIDH p751". Only designs for one problem compete on a front."""

    def walks(self) -> WalkOptions:
        """How isogeny walks become calls. A workload without walks can leave this alone."""
        return WalkOptions(STRATEGIES["ratio"])


WORKLOADS = Registry[type[WorkloadKeys]](
    "workload", ["workloads/*/keys.py"], "KEYS", subclass_of(WorkloadKeys)
)
