"""Finds a milestone that sets itself off for ever, so that the frame can end.

Events are heard in the order that they were sent. So a thousand deaths in one blast are all heard before the first
`milestone_reached` that they cause, and only what is heard after that can be the milestone's own echo.
"""

from dataclasses import dataclass

from hardpoint import PluginHandle

MOST_ECHOES, MOST_TIMES = 25, 100
"""Within one instant: how deep the echoes may go, and how often it may happen from the third on.

Every mod that listens pays for each time out of one frame's allowance, and must outlast the runaway.
"""
TRUSTED_TIMES = 1_000
"""A milestone whose own `times` is no more than this ends by itself."""


@dataclass
class _Burst:
    instant: tuple[float, int]
    first: int
    """The number that the latest echo began with."""
    echoes: int = 0
    times: int = 0
    is_heard: bool = False
    causes: int = 0


class Runaways:
    def __init__(self, hp: PluginHandle) -> None:
        self.stopped: set[str] = set()
        self.causes = 0
        """Counts the events that have been taken in."""
        self._hp = hp
        self._bursts: dict[str, _Burst] = {}

    def hear(self, name: str, n: int) -> None:
        if (burst := self._bursts.get(name)) and n >= burst.first:
            burst.is_heard = True

    def stops(self, name: str, n: int, time: float) -> bool:
        """Asked before each time that it would happen."""
        burst, instant = self._bursts.get(name), (time, self._hp.event_chain)
        if burst is None or burst.instant != instant:
            burst = self._bursts[name] = _Burst(instant, n)
        elif burst.is_heard or burst.causes == self.causes:
            burst.first, burst.is_heard = n, False
            burst.echoes += 1
        burst.causes = self.causes
        burst.times += burst.echoes > 2
        if burst.echoes >= MOST_ECHOES or burst.times > MOST_TIMES:
            self.stopped.add(name)
        return name in self.stopped
