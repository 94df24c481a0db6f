"""Writes a file whole or not at all. Every file that isosim writes goes through here."""

import errno
from contextlib import suppress
from pathlib import Path

from isosim.errors import InputError, IsosimError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def partial_path(path: Path) -> Path:
    """Where `write_whole` puts a file until it is whole."""
    return path.with_name(f".{path.name}.partial")


def write_whole(path: Path, content: str | bytes) -> None:
    """The file holds the old content or the new, even after a full disk or a kill."""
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
