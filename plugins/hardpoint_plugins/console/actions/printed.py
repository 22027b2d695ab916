"""What a line at the Lua prompt prints, up to a size that a reply can carry."""

MOST_LINES, MOST_CHARACTERS = 1000, 100_000


class Printed:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._characters = self._dropped = 0

    def add(self, line: str) -> None:
        if len(self._lines) < MOST_LINES and self._characters < MOST_CHARACTERS:
            self._lines.append(line if len(line) <= MOST_CHARACTERS else f"{line[:MOST_CHARACTERS]}...")
            self._characters += len(line)
        else:
            self._dropped += 1

    def lines(self) -> list[str]:
        return [*self._lines, f"... and {self._dropped:,} more"] if self._dropped else self._lines
