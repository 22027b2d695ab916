"""Tells of the first few bad lines, and counts the rest."""

from collections.abc import Callable

SHOWN = 5


class BadLines:
    def __init__(self, source: str, warn: Callable[[str], None]) -> None:
        self._source = source
        self._warn = warn
        self._count = self._last = 0

    def __call__(self, number: int, problem: str) -> None:
        self._count, self._last = self._count + 1, number
        if self._count <= SHOWN:
            self._warn(f"{self._source}:{number}: this line is skipped: {problem}.")

    def sum_up(self) -> None:
        if self._count:
            self._warn(f"{self._count:,} bad line(s) of {self._source} were skipped; the last was line {self._last}.")
        self._count = 0
