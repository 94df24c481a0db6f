"""Reads a file within a limit on its size, and writes one whole or not at all."""

import errno
from contextlib import suppress
from pathlib import Path

from isosim.errors import InputError, IsosimError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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


def partial_path(path: Path) -> Path:
    """Where `write_whole` puts a file until it is whole."""
    return path.with_name(f".{path.name}.partial")


def write_whole(path: Path, content: str | bytes) -> None:
    """The file holds the old content or the new, even after a full disk or a crash."""
    partial = partial_path(path)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        if error.errno in _NO_ROOM:
            cure = "make room and run the same command again"
            raise IsosimError(f"{path}: {error.strerror}; {cure}") from None
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
