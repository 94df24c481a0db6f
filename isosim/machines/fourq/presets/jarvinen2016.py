"""Järvinen, Miele, Azarderakhsh and Longa, CHES 2016."""


def defaults(_machine: str | None) -> dict[str, object]:
    return {"machine": "fourq", "workload": "fourq", "device": "xc7z020"}
