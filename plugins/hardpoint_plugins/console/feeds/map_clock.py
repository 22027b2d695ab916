"""The time by which a page moves things on between reports."""

from hardpoint import PluginHandle
from hardpoint_plugins.world import WorldAccess


class MapClock:
    """It is the host's, but stands still with a live game, or the page would fly that game's units on."""

    def __init__(self, hp: PluginHandle, world: WorldAccess) -> None:
        self._hp = hp
        self._source_status = world.source_status
        self._t = self._run_seconds = self._counted_to = 0.0

    def now(self) -> float:
        if self._game_runs():
            self._t = self._hp.now()
        return self._t

    def run_seconds(self) -> float:
        """How long the game has run, if this is asked often. Unlike `now`, it does not jump after a pause."""
        now = self._hp.now()
        self._run_seconds += (now - self._counted_to) * self._game_runs()
        self._counted_to = now
        return self._run_seconds

    def speed(self) -> float:
        """Its seconds to each of the wall clock's."""
        admin = self._hp.admin
        is_paused = admin.replay is not None and admin.replay.status().state != "playing"
        return 0 if is_paused or not self._game_runs() else admin.speed or 1

    def _game_runs(self) -> bool:
        source = self._source_status()
        return source is None or source.state == "running"
