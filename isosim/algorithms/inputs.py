"""Reads the inputs that a user gives a workload."""

from collections.abc import Mapping

from isosim.algorithms.element import Pair
from isosim.errors import InputError


def refuse_unknown_inputs(given: Mapping[str, object], names: tuple[str, ...]) -> None:
    """Raises `InputError` for an input that is not among `names`, as a typo would be."""
    for name in given:
        if name not in names:
            raise InputError(f"unknown input {name!r}; this workload takes {', '.join(names)}")


def parse_integer(name: str, value: object) -> int:
    """An integer, or its text in decimal or with 0x."""
    try:
        return int(str(value), 0)
    except ValueError:
        raise InputError(f"input {name}: expected an integer, such as 42 or 0x2a") from None


def parse_pair(name: str, value: object, modulus: int, form: str = "[real, imaginary]") -> Pair:
    """Two elements of GF(p), from a list of the `form` that an error shows."""
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"input {name}: expected {form}")
    first, second = (parse_integer(name, part) for part in value)
    if not (0 <= first < modulus and 0 <= second < modulus):
        raise InputError(f"input {name}: both parts must be from 0 to p − 1")
    return first, second


def parse_bytes(name: str, value: object, *lengths: int) -> bytes:
    """Bytes, or their text in hexadecimal. If any `lengths` are given, it must have one."""
    try:
        data = value if isinstance(value, bytes) else bytes.fromhex(str(value).removeprefix("0x"))
    except ValueError:
        raise InputError(f"input {name}: expected bytes as pairs of hex digits") from None
    if lengths and len(data) not in lengths:
        expected = " or ".join(map(str, lengths))
        raise InputError(f"input {name}: expected {expected} bytes, not {len(data)}")
    return data
