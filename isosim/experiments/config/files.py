"""Reads a file within a limit on its size."""

from pathlib import Path

from isosim.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    """A file's content. More than `limit` bytes, or an unreadable file, is an `InputError`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path, limit: int) -> str:
    """A file of at most `limit` bytes as UTF-8, without the byte order mark of some editors."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from None
