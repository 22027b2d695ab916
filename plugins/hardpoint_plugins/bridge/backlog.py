"""What the bridge has told and the world has yet to hear. A flood is spread over frames, so it stops no mod."""

import math
from collections import deque
from collections.abc import Iterator

from hardpoint_plugins.bridge import protocol
from hardpoint_plugins.bridge.protocol import Report
from hardpoint_plugins.world import facts

MOST_WAITING = 10_000
WORK_PER_TICK = 100
_WORK: dict[type, int] = {
    protocol.ChatReport: 10, facts.Clicked: 10, facts.Marked: 10, facts.Hit: 1, facts.Gone: 1, facts.Fired: 1,
    protocol.EventReport: 1, facts.Forbidden: 1, facts.Disconnected: WORK_PER_TICK,
}  # fmt: skip
"""Roughly what mods do about each. The rest cost them little, or belong to a sweep.

A disconnection ends the tick, so that a player's commands are run before another account can take their name.
"""


class Backlog:
    def __init__(self) -> None:
        self.received: int | None = None
        self.heard: int | None = None
        """Both count this round's facts, for a bridge that keeps them."""
        self._waiting: deque[tuple[int | None, Report | None]] = deque()
        self._room: float = WORK_PER_TICK

    @property
    def is_full(self) -> bool:
        return len(self._waiting) >= MOST_WAITING

    def add(self, request: protocol.BridgeRequest, reading: protocol.Reading) -> None:
        told = request.told
        self._waiting += [(None if told is None else told + n, report) for n, report in reading.reports]
        self.received = None if told is None else told + len(request.facts or ())
        self._waiting.append((self.received, None))

    def new_tick(self) -> None:
        self._room = WORK_PER_TICK

    def due(self, everything: bool = False) -> Iterator[Report]:
        self._room = math.inf if everything else self._room
        while self._waiting and self._room > 0:
            self.heard, report = self._waiting.popleft()
            if report is not None:
                self._room -= _WORK.get(type(report), 0)
                yield report
