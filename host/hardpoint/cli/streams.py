"""Streams that never raise: what cannot be written is dropped, counted and said."""

import contextlib
import io
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, Literal

from hardpoint.cli.spool import Spool
from hardpoint.core.secrets import Secrets

SAY_EVERY_SECONDS = 60


class Losses:
    """Tells of dropped lines at once, then once a minute, and at the end."""

    def __init__(self, what: str, say: Callable[[str], None]) -> None:
        self._what = what
        self._say = say
        self._said = 0
        self._quiet_until = 0.0

    def tell(self, dropped: int, problem: str, last: bool = False) -> None:
        if dropped > self._said and (last or time.monotonic() >= self._quiet_until):
            self._said, self._quiet_until = dropped, time.monotonic() + SAY_EVERY_SECONDS
            ending = "in all." if last else "so far. The mission runs on."
            self._say(f"{self._what} cannot be written: {problem}. {dropped} line(s) dropped {ending}")


class Outlet(io.RawIOBase):
    """Stands in for an unbuffered file. A buffered one has a lock, which a stuck write would hold at exit."""

    def __init__(self, file: BinaryIO, real_time: bool, losses: Losses, secrets: Secrets | None = None) -> None:
        self._secrets = secrets or Secrets()
        self.name = getattr(file, "name", "")
        self._file = file
        self._losses = losses
        self._torn = False
        self._spool = Spool(self._write_all, real_time)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._file.isatty()

    def fileno(self) -> int:
        return self._file.fileno()

    def write(self, data: Any) -> int:
        self._spool.put(data := self._secrets.hide(bytes(data)))
        self._losses.tell(self._spool.dropped, self._spool.problem)
        return len(data)

    def finish(self) -> bool:
        """As `Spool.close`. Whoever has kept this stream, such as a mod's logger, now writes directly."""
        spool = self._spool
        if finished := spool.close():
            self._spool = Spool(self._write_all, real_time=False)
        self._losses.tell(spool.dropped, spool.problem, last=True)
        return finished

    def _write_all(self, data: bytes) -> None:
        """After a disk has filled in the middle of a line, the next one starts on a line of its own."""
        rest = b"\n" + data if self._torn else data
        while rest:
            if written := self._file.write(rest):
                self._torn = written < len(rest) and rest[written - 1 : written] != b"\n"
                rest = rest[written:]
            else:  # a full pipe that does not block
                time.sleep(0.01)


@contextlib.contextmanager
def guarded(name: Literal["stdout", "stderr"], real_time: bool, losses: Losses, secrets: Secrets) -> Iterator[None]:
    """Put an `Outlet` behind a standard stream, and so behind a Python mod's `print`."""
    stream = getattr(sys, name)
    if not isinstance(stream, io.TextIOWrapper):
        yield
        return
    with contextlib.suppress(OSError):
        stream.flush()
    file: Any = getattr(stream.buffer, "raw", stream.buffer)
    outlet: Any = Outlet(file, real_time, losses, secrets)
    text = io.TextIOWrapper(outlet, stream.encoding, "backslashreplace", line_buffering=True)
    setattr(sys, name, text)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # a mod has closed it
            text.flush()
        outlet.finish()
        setattr(sys, name, stream)
