"""Tells the world the game's mission time."""

from collections.abc import Callable

from hardpoint_plugins.world import Tell, facts

TELL_SECONDS = 1.0
LATEST_TIME = 1e9


class GameClock:
    """Where the game reports no time, the host counts how long it has seen the round run."""

    tell: Tell

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._round = ""
        self._time = self._counted_at = self._told_at = 0.0
        self._running = self.reported = False
        self._units_known = False
        """Nothing is told before the first sweep of a link or a round, since catching up needs the game's units."""

    def begin(self, round: str, running: bool) -> None:
        if round != self._round:
            self._round, self._time, self._counted_at, self._running = round, 0.0, self._now(), running
            self._units_known = False

    def set_running(self, running: bool) -> None:
        if running != self._running:
            self._count()
            self._running = running
            self._tell()

    def hear_time(self, seconds: str | float) -> None:
        if not 0 <= (time := float(seconds)) <= LATEST_TIME:
            raise ValueError(f"{seconds} is no mission time")
        self._time, self.reported = time, True
        self._tell()

    def hear_sweep(self) -> None:
        if not self._units_known:
            self._units_known = True
            self._tell()

    def lose_link(self) -> None:
        self.set_running(False)
        self._units_known = self.reported = False

    def tick(self) -> None:
        if not self.reported and self._now() >= self._told_at + TELL_SECONDS:
            self._tell()

    def _count(self) -> None:
        now = self._now()
        if self._running and not self.reported:
            self._time += now - self._counted_at
        self._counted_at = now

    def _tell(self) -> None:
        self._count()
        if self._units_known:
            self._told_at = self._now()
            self.tell(facts.Clock(self._time, self._running, self._round))
