"""The preset of a machine that comes from no paper. It leaves every key at its own default."""


def defaults(machine: str | None) -> dict[str, object]:
    """The workload and the device are the systolic core's, so that the two share a front."""
    return {"machine": machine or "systolic", "workload": "sidh", "device": "xc7vx690t"}
