"""A file that one run at a time may write."""

import contextlib
import errno
import itertools
import mmap
import os
import sys
from pathlib import Path
from typing import BinaryIO

from hardpoint.system.patience import patiently

_IN_USE = "another running host is writing it"


class OutputFile:
    """Claims `path` and leaves it as it is, until `begin`. Raises `OSError`, also if another run has the claim."""

    def __init__(self, path: Path) -> None:
        self._ordinary = path.is_file() or not path.exists()
        self._path = Path(os.path.realpath(path)) if self._ordinary else path
        self._remove = not path.exists()
        self.file: BinaryIO = open_locked(self._path) if self._ordinary else path.open("wb", buffering=0)
        """Unbuffered. Write to it only after `begin`."""

    def begin(self) -> Path | None:
        """Start an empty file. What an earlier run left gets a numbered name, which is returned."""
        self._remove = False
        path, earlier = self._path, self.file
        if not (self._ordinary and path.stat().st_size):
            return None
        stem, dot, suffixes = path.name.partition(".")
        spares = (path.with_name(f"{stem}-{number}{dot}{suffixes}") for number in itertools.count(1))
        with earlier:
            if sys.platform == "win32":  # which renames no open file
                earlier.close()
            kept = patiently(path.rename, next(spare for spare in spares if not spare.exists()))
            self.file = open_locked(path)
        return kept

    def go_on(self) -> None:
        """In place of `begin`: add to the lines that a crashed run left, less any that it cut short."""
        self._remove = False
        if self._ordinary and (size := self._path.stat().st_size):
            with self._path.open("rb") as file, mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ) as content:
                end = content.rfind(b"\n") + 1
            self.file.truncate(self.file.seek(end))

    def close(self) -> None:
        """Give up the claim. Without `begin`, nothing has changed."""
        with contextlib.suppress(OSError):
            self.file.close()
            if self._remove:
                self._path.unlink()


def open_locked(path: Path) -> BinaryIO:
    """Open or create a file, unchanged, under a lock that goes with a killed process and keeps out no reader."""
    file = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666), "wb", buffering=0)
    try:
        _lock(file)
    except (BlockingIOError, PermissionError):
        file.close()
        raise BlockingIOError(errno.EAGAIN, _IN_USE) from None
    except OSError:
        pass  # a file system without locks
    return file


def _lock(file: BinaryIO) -> None:
    if sys.platform == "win32":
        import msvcrt

        file.seek(2**40)  # a locked byte cannot be read, so it lies far past the end
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        finally:
            file.seek(0)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
