"""Järvinen, Miele, Azarderakhsh and Longa, CHES 2016."""


def defaults(_machine: str | None) -> dict[str, object]:
    """One scalar multiplication on FourQ, on the paper's Zynq-7020."""
    return {"machine": "fourq", "workload": "fourq", "device": "xc7z020"}
