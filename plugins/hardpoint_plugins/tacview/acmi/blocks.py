"""Cuts a stream of bytes into blocks of whole lines."""

import re
from collections.abc import Callable, Iterator

MAX_LINE_BYTES = 2**20
"""Of one line with its continuations. A longer one is skipped."""
Block = tuple[int, str]
"""The number of its first line, and its text."""
Complaint = Callable[[int, str], None]
_LINE_END = re.compile(rb"(?<!\\)\n")


class Blocks:
    def __init__(self, complain: Complaint) -> None:
        self.number = 1
        """Of the line that `rest` begins."""
        self._complain = complain
        self._rest = b""
        self._skipping = False

    @property
    def rest(self) -> str:
        """The line that has not ended yet."""
        return "" if self._skipping else _text(self._rest)

    def cut(self, chunk: bytes) -> Iterator[Block]:
        data = (self._rest + chunk).replace(b"\r\n", b"\n")
        if self._skipping and (line_end := _LINE_END.search(data)):
            self.number += data.count(b"\n", 0, line_end.end())
            data, self._skipping = data[line_end.end() :], False
        end = 0 if self._skipping else data.rfind(b"\n") + 1
        while data.endswith(b"\\\n", 0, end):
            end = data.rfind(b"\n", 0, end - 1) + 1
        first, self._rest = self.number, data[end:]
        self.number += data.count(b"\n", 0, end)
        if len(self._rest) > MAX_LINE_BYTES:
            if not self._skipping:
                self._complain(self.number, f"it is longer than {MAX_LINE_BYTES // 2**20} MiB")
            # Two bytes are kept, as they may be a backslash and its line end.
            self.number += self._rest.count(b"\n", 0, -2)
            self._rest, self._skipping = self._rest[-2:], True
        if end:
            yield first, _text(data[:end])


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")
