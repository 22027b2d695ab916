"""The date and time, as mods see it."""

import time
from collections.abc import Callable

from hardpoint.core.door import Door
from hardpoint.core.runner import Runner

DRY_START = 1_735_689_600.0
"""When every dry run begins: 2025-01-01, 00:00 UTC."""


class WallClock:
    def __init__(self, runner: Runner, door: Door) -> None:
        self.guess: Callable[[], float] = time.time
        """For a replay in which a changed mod asks when the recorded one did not."""
        self._door = door
        self._runner = runner
        self._frame = -1
        self._seconds = 0.0

    def now(self) -> float:
        """The same all through a frame."""
        if self._frame != self._runner.frame:
            self._frame, self._seconds = (
                self._runner.frame,
                self._door.ask("host.wall_time", float, time.time, self.guess()),
            )
        return self._seconds
