"""Holds a replay's events against the recorded ones."""

from collections import deque
from dataclasses import dataclass

EITHER_SIDE = 3


@dataclass
class Difference:
    """Where the events first differ. Each is a line of JSON."""

    number: int
    """Of the event, from 1."""
    before: list[str]
    recorded: list[str]
    replayed: list[str]


class Comparison:
    def __init__(self) -> None:
        self.difference: Difference | None = None
        self.active = True
        self._same = 0
        self._before: deque[str] = deque(maxlen=EITHER_SIDE)
        self._expected: deque[str] = deque()

    def expect(self, lines: list[bytes]) -> None:
        """Those of the next step."""
        self.end_step()
        recorded = [line.decode(errors="replace").rstrip("\n") for line in lines]
        if self.difference:
            _fill(self.difference.recorded, recorded)
        else:
            self._expected += recorded

    def hear(self, line: str) -> None:
        if self.difference:
            _fill(self.difference.replayed, [line])
        elif self._expected and self._expected[0] == line:
            self._before.append(self._expected.popleft())
            self._same += 1
        else:
            self._part([line])

    def end_step(self) -> None:
        if self._expected:
            self._part([])

    def _part(self, replayed: list[str]) -> None:
        self.difference = Difference(
            self._same + 1, list(self._before), list(self._expected)[: EITHER_SIDE + 1], replayed
        )
        self._expected.clear()


def _fill(lines: list[str], more: list[str]) -> None:
    lines += more[: EITHER_SIDE + 1 - len(lines)]
