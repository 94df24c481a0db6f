"""One design point, with every key resolved."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from isosim.experiments.backend import (
    MACHINES,
    PRESETS,
    WORKLOADS,
    Build,
    MachineKeys,
    WorkloadKeys,
)
from isosim.experiments.device_key import ACCEPTS, DeviceKey, device_of
from isosim.experiments.keys import Keys, key, name_in, unknown_key
from isosim.models.devices import Device


class CommonKeys(Keys):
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
    device: DeviceKey = key("xc7vx690t", "The FPGA, for its capacity and its speed", ACCEPTS)
    calibration: str | None = key(None, "A file that `isosim calibrate` wrote", "a file's path")


@dataclass(frozen=True)
class Design:
    common: CommonKeys
    workload: WorkloadKeys
    machine: MachineKeys

    @property
    def device(self) -> Device:
        return device_of(self.common.device)

    @property
    def id(self) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        text = json.dumps(self.as_dict(), sort_keys=True)
        return "d" + hashlib.sha256(text.encode()).hexdigest()[:11]

    def as_dict(self) -> dict[str, Any]:
        """As JSON holds it. `resolve` gives the same design back."""
        groups = self.common, self.workload, self.machine
        dumps = (group.model_dump(mode="json", exclude_none=True) for group in groups)
        return {name: value for dump in dumps for name, value in dump.items()}

    def check(self) -> None:
        self.workload.check()
        self.machine.check()

    def build(self) -> Build:
        self.check()
        workload = self.workload.workload()
        return self.machine.load(workload, self.machine.compile(workload, self.workload.walks()))


def resolve(given: Mapping[str, object]) -> Design:
    """The user's keys over their preset's. A preset's key that does not apply is dropped."""

    def own(keys: type[Keys], values: Mapping[str, object]) -> dict[str, object]:
        return {name: value for name, value in values.items() if name in keys.model_fields}

    given = {name.lower(): value for name, value in given.items()}
    asked = CommonKeys.parse(own(CommonKeys, given))
    preset = asked.preset if "preset" in given else MACHINES[asked.machine].paper
    defaults = PRESETS[preset](asked.machine if "machine" in given else None)
    values = {**defaults, **given, "preset": preset}
    common = CommonKeys.parse(own(CommonKeys, values))
    workload, machine = WORKLOADS[common.workload], MACHINES[common.machine]
    known = [*CommonKeys.model_fields, *workload.model_fields, *machine.model_fields]
    for name in given:
        if name not in known:
            reason = f"not a key of machine {common.machine} or workload {common.workload}"
            raise unknown_key(name, known, reason)
    return Design(
        common, workload.parse(own(workload, values)), machine.parse(own(machine, values))
    )
