"""How far the simulated world is behind mission time, after the clock has jumped."""

from collections.abc import Callable

from hardpoint_plugins.milestones.acting.tracks import Tracks
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.world import WorldAccess

SMALLEST_SKIP = 0.1
"""Moving every unit on is costly, so the small jumps that keep clocks in step are saved up."""


class WorldLag:
    def __init__(self, access: WorldAccess, clock: MissionClock, tracks: Tracks, moved: Callable[[], None]) -> None:
        self.seconds = 0.0
        self._skip, self._is_live = access.skip, access.orders.is_live
        self._clock, self._tracks, self._moved = clock, tracks, moved

    def time_shown(self) -> float:
        """Simulated units are moved on step by step. A game's, and those with poses, are there at once."""
        is_stepped = self.seconds >= SMALLEST_SKIP and not (self._is_live or self._tracks.has_poses)
        return self._clock.time() - self.seconds * is_stepped

    def move_to(self, time: float) -> None:
        if self.seconds and (ahead := time - (self._clock.time() - self.seconds)) > 0:
            self._move_on(min(ahead, self.seconds))

    def make_up(self) -> bool:
        """False if there was too little to be worth it."""
        if is_worth_it := self.seconds >= SMALLEST_SKIP:
            self._move_on(self.seconds)
        return is_worth_it

    def _move_on(self, seconds: float) -> None:
        self.seconds -= seconds
        self._skip(seconds, None)
        self._moved()
