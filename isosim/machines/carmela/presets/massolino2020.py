"""Massolino, Longa, Renes and Batina, IACR Transactions on CHES, 2020."""


def defaults(machine: str | None) -> dict[str, object]:
    paper = {"machine": "carmela", "workload": "sike", "device": "xc7vx690t", "formulas": "sike"}
    # Carmela's software evaluates one point at a time, which would only hold another machine back.
    return {**paper, **({"parallel_evaluations": 1} if machine in (None, "carmela") else {})}
