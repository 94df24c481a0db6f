"""Massolino, Longa, Renes and Batina, IACR Transactions on CHES, 2020."""


def defaults(_machine: str | None) -> dict[str, object]:
    return {
        "machine": "carmela",
        "workload": "sike",
        "device": "xc7vx690t",
        "formulas": "sike",
        "parallel_evaluations": 1,
    }
