"""What a check finds."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hardpoint.core.errors import MissionError, Place

Severity = Literal["error", "warning"]
LINES_TO_PASTE = ":\n"
"""A problem is one line, unless that ends with a colon."""


class CheckProblem(NamedTuple):
    file: str
    line: int | None
    message: str
    severity: Severity

    def __str__(self) -> str:
        label = "warning: " if self.severity == "warning" else ""
        return f"{Place(self.file, self.line)}: {label}{self.message}"


class Problems:
    def __init__(self, subject: str) -> None:
        """`subject` stands for the file of a problem that has none."""
        self.lost_names: set[str] = set()
        """Of the entries that were left out of the settings for a mistake."""
        self.lost_words: set[str] = set()
        """Each key and text within what was left out."""
        self._subject = subject
        self._found: dict[CheckProblem, None] = {}

    def __iter__(self) -> Iterator[CheckProblem]:
        return iter(sorted(self._found, key=lambda problem: (problem.file, problem.line or 0)))

    def add(self, message: str, place: Place | None, severity: Severity = "error") -> None:
        file, line = place or Place(self._subject)
        text, colon, to_paste = message.partition(LINES_TO_PASTE)
        self._found[CheckProblem(file, line, " ".join(text.splitlines()) + colon + to_paste, severity)] = None

    def add_error(self, error: MissionError) -> None:
        self.add(error.problem, error.place)

    def blames_lost_name(self, message: str) -> bool:
        """Whether this only follows from a mistake that has been reported."""
        # A value of the wrong type is a mistake of its own, whatever it spells.
        # Braces in a name stand for any text.
        patterns = (".*".join(map(re.escape, re.split(r"\{[^{}]+\}", name))) for name in self.lost_names)
        return any(re.search(f"(?<!not the text )'{each}'", message) for each in patterns)
