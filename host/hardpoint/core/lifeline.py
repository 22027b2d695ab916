"""What a host shares with its supervisor. It imports nothing of Hardpoint, since the supervisor reads it too."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

# The page is memory that both processes see, so it can be read after a death. These are its numbers.
RUNNING = 0
"""The number of the mod that has the frame, or 0."""
BEAT, PLAYED_MICROSECONDS, OUT_OF_MEMORY, STOP_WANTED, STACKS_WANTED = range(1, 6)
PLACE = slice(64, 1024)
"""In bytes: where a Python mod was last seen."""
PAGE_BYTES = PLACE.stop


class Crash(NamedTuple):
    what: str
    """As in "ended the host with status 3", or with no mod "ended with status 3"."""
    mod: str | None = None
    file: str | None = None
    line: int | None = None
    digest: int = 0
    """Of the mod's code."""


class Lifeline:
    """This one leads nowhere, for a host with no supervisor."""

    def __init__(self, page: Any = None) -> None:
        self.bytes = memoryview(page or bytearray(PAGE_BYTES))
        self.page = self.bytes.cast("q")
        self.supervisor: int | None = None
        """Its process id."""
        self.crashes: list[Crash] = []
        """Those that nobody has yet been told of, oldest first."""
        self.crash_counts: dict[str, int] = {}
        """For the whole run, by the mod that caused them, or else by an empty id."""
        self.digests: dict[str, int] = {}
        """Of each mod's latest version."""
        self.carried: dict[str, Any] = {}
        """What this host, and those that crashed before it, gave to `carry`."""
        self._numbers: dict[str, int] = {}

    def tell(self, **facts: object) -> None:
        """The supervisor keeps the latest value of each."""

    def carry(self, key: str, value: object) -> None:
        """Leave plain data for the host that follows a crash."""
        self.carried[key] = value
        self.tell(carried=self.carried)

    def number_of(self, mod: str) -> int:
        return self._numbers.setdefault(mod, len(self._numbers) + 1)

    def saw(self, file: str, line: int) -> None:
        size = PLACE.stop - PLACE.start
        self.bytes[PLACE] = f"{line}:{file}".encode(errors="replace")[:size].ljust(size, b"\0")

    @contextlib.contextmanager
    def thread_of(self, mod: str, file: str | None = None, line: int | None = None) -> Iterator[None]:
        """Within it, what this thread does is that mod's doing."""
        key = f"thread {threading.get_ident()}"
        self.tell(**{key: (threading.get_native_id(), mod, self.digests.get(mod), file, line)})
        try:
            yield
        finally:
            self.tell(**{key: None})
