"""Koziel, Azarderakhsh and Mozaffari Kermani, IEEE Transactions on Computers 67(11), 2018."""


def defaults(_machine: str | None) -> dict[str, object]:
    return {"machine": "systolic", "workload": "sidh", "device": "xc7vx690t"}
