"""`explain` with `optimized` at p503. The released version takes minutes, so ask for it by name."""

from benchmarks.optimizer import compare_explain


def main() -> None:
    """Prints its CPU time in both versions."""
    compare_explain("--set", "preset=optimized", "--set", "prime=p503")
