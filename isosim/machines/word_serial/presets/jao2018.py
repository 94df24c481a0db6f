"""Calhoun's coprocessor PM32, as Jao's slides of 19 November 2018 give it."""


def defaults(_machine: str | None) -> dict[str, object]:
    """SIDH on a Zynq-7020, evaluating an isogeny on one point at a time."""
    return {
        "machine": "word-serial",
        "workload": "sidh",
        "device": "xc7z020",
        "parallel_evaluations": 1,
    }
