"""Koziel, Azarderakhsh and Mozaffari Kermani, IEEE Transactions on Computers 67(11), 2018."""


def defaults(_machine: str | None) -> dict[str, object]:
    """The keys' own defaults are the paper's, so only these are needed."""
    return {"machine": "systolic", "workload": "sidh", "device": "xc7vx690t"}
