"""The preset of a machine that comes from no paper. It leaves every key at its own default."""


def defaults(_machine: str | None) -> dict[str, object]:
    """Those of a design that names nothing. The user's own `machine` goes over them."""
    return {"machine": "systolic", "workload": "sidh", "device": "xc7vx690t"}
