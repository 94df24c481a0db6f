"""Seo, Anastasova, Jalali and Azarderakhsh, IEEE Transactions on Computers, 2021."""


def defaults(_machine: str | None) -> dict[str, object]:
    """SIKE on the Cortex-M4, evaluating an isogeny on one point at a time."""
    return {"machine": "cortex-m4", "workload": "sike", "parallel_evaluations": 1}
