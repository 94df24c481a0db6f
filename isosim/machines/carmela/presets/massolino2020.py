"""Massolino, Longa, Renes and Batina, IACR Transactions on CHES, 2020."""


def defaults(machine: str | None) -> dict[str, object]:
    """SIKE on a Virtex-7 690T, with the formulas of SIKE's specification."""
    paper: dict[str, object] = {
        "machine": "carmela",
        "workload": "sike",
        "device": "xc7vx690t",
        "formulas": "sike",
    }
    # Carmela's software evaluates one point at a time, which would only hold another machine back.
    if machine in (None, "carmela"):
        paper["parallel_evaluations"] = 1
    return paper
