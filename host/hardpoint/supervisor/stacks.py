"""Reads what faulthandler writes."""

import re
from collections.abc import Iterable

_BEGINS = ("Fatal Python error: ", "Windows fatal exception: ", "Timeout (", "Asked", "Ending")
_THREAD = re.compile(r"(Current t|T)hread 0x([0-9a-f]+)")
_FRAME = re.compile(r'  File "(.*)", line (\d+) in ')
FileAndLine = tuple[str, int]


class Stacks:
    """The latest that were written."""

    def __init__(self, reason: str = "") -> None:
        self.reason = reason
        self.threads: dict[int, list[FileAndLine]] = {}
        """Each thread's frames, innermost first."""
        self.current: int | None = None
        self._frames: list[FileAndLine] = []

    def with_line(self, line: str) -> "Stacks":
        if line.startswith(_BEGINS):
            return Stacks(line.strip())
        if thread := _THREAD.match(line):
            self._frames = self.threads[int(thread[2], 16)] = []
            self.current = int(thread[2], 16) if thread[1] != "T" else self.current
        elif frame := _FRAME.match(line):
            self._frames.append((frame[1], int(frame[2])))
        return self

    def innermost(self, thread: int, files: Iterable[str]) -> FileAndLine | None:
        written = {file.encode("ascii", "backslashreplace").decode(): file for file in files}
        return next(((written[file], line) for file, line in self.threads.get(thread, ()) if file in written), None)

    def passes_through(self, thread: int, pattern: str) -> bool:
        return any(re.search(pattern, file) for file, _ in self.threads.get(thread, ()))
