"""One design point, with every key resolved."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from isosim.algorithms.curves.formula_check import check_formulas
from isosim.algorithms.curves.formula_set import FormulaSet
from isosim.algorithms.program_check import check_workload
from isosim.design.device_key import ACCEPTS, DeviceKey, device_of, identity_of, is_cells
from isosim.design.keys import ADDED, Keys, key, name_in, unknown_key
from isosim.design.machine import MACHINES, Build, MachineKeys
from isosim.design.presets import PRESETS
from isosim.design.workload import WORKLOADS, WorkloadKeys
from isosim.errors import InfeasibleError, InputError, IsosimError
from isosim.models.image import Image
from isosim.models.technologies.devices import Device
from isosim.registry.fingerprints import digest
from isosim.registry.plugins import LOADER, Plugin, blaming

DEFAULT_DEVICE = "xc7vx690t"


class CommonKeys(Keys):
    """The keys of every design. They choose the machine and workload, which bring the rest."""

    name: str | None = key(None, "A label for tables and figures", "text", max_length=200)
    preset: Annotated[str, name_in(PRESETS)] = key(
        "koziel2018", "A paper's machine, workload and device", " or ".join(PRESETS.names())
    )
    machine: Annotated[str, name_in(MACHINES)] = key(
        "systolic", "The architecture", " or ".join(MACHINES.names())
    )
    workload: Annotated[str, name_in(WORKLOADS)] = key(
        "sidh", "What is computed", " or ".join(WORKLOADS.names())
    )
    device: DeviceKey = key(DEFAULT_DEVICE, "The FPGA, or the library of standard cells", ACCEPTS)
    clock_gating: Annotated[bool, ADDED] = key(
        False, "For standard cells: idle registers get no clock, and unneeded memories no read"
    )
    calibration: str | None = key(None, "A file that `isosim calibrate` wrote", "a file's path")

    def check(self) -> None:
        """Refuses to gate clocks on a device that has nothing to do it with."""
        if self.clock_gating and not device_of(self.device).clock_gate:
            lack = "has no clock gate and no latch" if is_cells(self.device) else "is an FPGA"
            raise InfeasibleError(
                f"clock_gating: {device_of(self.device).name} {lack}; leave the key out, "
                "or set `device` to standard cells such as sg13g2"
            )

    def foreign_keys(self) -> list[str]:
        """On an FPGA, the key of standard cells."""
        return [] if is_cells(self.device) else ["clock_gating"]


@dataclass(frozen=True)
class Design:
    """What is computed, on which machine and device. `resolve` makes one from a user's keys."""

    common: CommonKeys
    workload: WorkloadKeys
    machine: MachineKeys

    @property
    def device(self) -> Device:
        """The capacities and technology that the key `device` stands for."""
        return device_of(self.common.device)._replace(gates_clocks=self.common.clock_gating)

    @property
    def id(self) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        return design_id(self.as_dict())

    def as_dict(self) -> dict[str, Any]:
        """As JSON holds it. `resolve` gives the same design back."""
        groups = self.common, self.workload, self.machine
        return {name: value for group in groups for name, value in group.listed().items()}

    @property
    def plugins(self) -> tuple[Plugin, ...]:
        """The values of its keys that name a user's own code."""
        groups = self.common, self.workload, self.machine
        values = (value for group in groups for value in vars(group).values())
        listed = (value if type(value) is tuple else (value,) for value in values)
        return tuple(one for value in listed for one in value if isinstance(one, Plugin))

    @property
    def fingerprint(self) -> str:
        """Covers the keys, and the content of the plug-ins and files that they name."""
        plugins = [plugin.fingerprint for plugin in self.plugins]
        # A library's family holds a digest of its file.
        return digest(self.as_dict(), plugins, self.device.family, *self.machine.files().values())

    @property
    def files(self) -> dict[str, str]:
        """A digest of each module and file that it reads, by a description."""
        modules = {
            f"the plug-in {plugin}": plugin.source for plugin in self.plugins if plugin.source
        }
        device = {f"the device {self.device.name}": self.device.family}
        return modules | device | self.machine.files()

    def foreign_keys(self) -> list[str]:
        """The keys of parts that it does not have. See `Keys.foreign_keys`."""
        groups = self.common, self.workload, self.machine
        return [name for group in groups for name in group.foreign_keys()]

    def idle_keys(self) -> list[str]:
        """The keys that change none of its figures. See `Keys.idle_keys`."""
        return [*self.workload.idle_keys(), *self.machine.idle_keys()]

    def own_keys(self) -> set[str]:
        """Every key that it takes, whether or not it was given."""
        groups = self.common, self.workload, self.machine
        known = {name for group in groups for name in type(group).model_fields}
        return known.difference(self.foreign_keys())

    def effective(self) -> "Design":
        """The design with each idle key at its default, which is itself if they already are."""
        workload, machine = self.workload.without_idle_values(), self.machine.without_idle_values()
        if workload is self.workload and machine is self.machine:
            return self
        return Design(self.common, workload, machine)

    def pack(self) -> "Parcel":
        """The design in a form that can be sent to another process."""
        objects = [plugin.pickled for plugin in self.plugins if plugin.source is None]
        return Parcel(self.as_dict(), LOADER.folder, LOADER.reading, objects, self.files)

    def changed(self, **keys: object) -> "Design":
        """The same design, and the same plug-ins, with other values for some keys. None resets."""
        own = _with_plugins(self.as_dict(), self.plugins)
        return resolve({name: value for name, value in (own | keys).items() if value is not None})

    def check(self) -> None:
        """Raises `InfeasibleError` for the faults that show without compiling."""
        self.common.check()
        self.workload.check()
        self.machine.check()

    def build(self, image: Image | None = None) -> Build:
        """The machine, loaded with an export's `image`, or else with the workload compiled now."""
        with blaming(self.plugins):
            self.check()
            for plugin in self.plugins:
                if isinstance(plugin.implementation, FormulaSet):
                    check_formulas(plugin, plugin.implementation)
            workload = self.workload.workload()
            check_workload(workload)
            image = image or self.machine.compile(workload, self.workload.walks())
            return self.machine.load(workload, image)


class Parcel(NamedTuple):
    """A design as plain data, which can be pickled for a worker process."""

    keys: dict[str, Any]
    folder: Path
    reading: str
    """Tells one reading of a config from the next, for which a worker imports plug-ins afresh."""
    objects: list[bytes]
    """The plug-ins that are Python objects. A module is imported by the worker."""
    files: dict[str, str]

    def open(self) -> Design:
        """The design again, provided that its files here are the ones that the sender had."""
        LOADER.start(self.folder, self.reading)
        design = resolve(_with_plugins(self.keys, map(LOADER.from_pickle, self.objects)))
        for name, found in design.files.items():
            if found != self.files[name]:
                raise IsosimError(f"{name} has changed since the sweep began")
        return design


def _with_plugins(keys: Mapping[str, Any], plugins: Iterable[Plugin]) -> dict[str, Any]:
    """Puts each plug-in in the place of its name, so that it is not looked up again."""
    named = {str(plugin): plugin for plugin in plugins}

    def restored(value: object) -> object:
        if isinstance(value, list):
            return list(map(restored, value))
        return named.get(value, value) if isinstance(value, str) else value

    return {name: restored(value) for name, value in keys.items()}


def design_id(keys: Mapping[str, Any]) -> str:
    """The id of the design whose `as_dict` is `keys`."""
    if "device" in keys:
        keys = {**keys, "device": identity_of(keys["device"])}
    text = json.dumps(keys, sort_keys=True)
    return "d" + hashlib.sha256(text.encode()).hexdigest()[:11]


def resolve(given: Mapping[str, object], optional: Collection[str] = ()) -> Design:
    """The user's keys over their preset's.

    A key that neither the machine nor the workload has is an error, unless it comes from the
    preset or is named in `optional`. Then it is dropped.
    """

    def own(keys: type[Keys], values: Mapping[str, object]) -> dict[str, object]:
        return {name: value for name, value in values.items() if name in keys.model_fields}

    given = {name.lower(): value for name, value in given.items()}
    asked = CommonKeys.parse(own(CommonKeys, given))
    preset = asked.preset if "preset" in given else MACHINES[asked.machine].paper
    with blaming([preset] if isinstance(preset, Plugin) else []):
        defaults = PRESETS[preset](asked.machine if "machine" in given else None)
        values = {**defaults, **given, "preset": preset}
    common = CommonKeys.parse(own(CommonKeys, values))
    workload, machine = WORKLOADS[common.workload], MACHINES[common.machine]
    known = [*CommonKeys.model_fields, *workload.model_fields, *machine.model_fields]
    for name in given:
        if name not in known and name not in optional:
            reason = f"not a key of machine {common.machine} or workload {common.workload}"
            raise unknown_key(name, known, reason)
    design = Design(
        common, workload.parse(own(workload, values)), machine.parse(own(machine, values))
    )
    for name in sorted(workload.model_fields.keys() & machine.model_fields.keys()):
        if getattr(design.workload, name) != getattr(design.machine, name):
            raise InputError(
                f"{name}: workload {common.workload} and machine {common.machine} both have this "
                "key, with different values, and a result can show only one; rename yours"
            )
    return design
