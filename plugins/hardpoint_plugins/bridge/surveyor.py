"""Samples the ground. A game may know only the part of its map that it has loaded."""

import math
from collections.abc import Callable

from hardpoint import PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.arrays import Float32s, np
from hardpoint_plugins.bridge import protocol
from hardpoint_plugins.bridge.protocol import Command, command
from hardpoint_plugins.world import Tell

RETRY_SECONDS, PATIENCE_SECONDS = 10.0, 10.0


class PartlyKnownTiles(link.Tiles):
    def add(self, tile: tuple[int, int], heights: Float32s) -> None:
        """Unknown ground stays as it last was, or else is level with the lowest that is known, and so hides nothing."""
        unknown = np.isnan(heights)
        if not unknown.all():
            super().add(tile, np.where(unknown, self.tiles.get(tile, np.nanmin(heights)), heights))


class BridgeSurveyor(link.Surveyor[Command]):
    players_only = True
    rows_at_once = 4

    def __init__(self, hp: PluginHandle, radius: Callable[[], float]) -> None:
        self._asked: set[str] = set()
        """The tags of unanswered rows."""
        self._asked_at = 0.0
        self._gaps: set[tuple[int, int]] = set()
        """Tiles with unknown ground."""
        super().__init__(hp, radius)
        hp.every(RETRY_SECONDS, self._retry_gaps)

    def begin(self, new_round: bool, tell: Tell) -> None:
        if new_round or self._cache is None:
            self._gaps.clear()
            self.survey(PartlyKnownTiles(1), tell)
        else:  # players may have dug while the link was down
            self._outdated |= self._have or set()

    def start_over(self) -> None:
        super().start_over()
        self._asked.clear()

    def commands(self) -> list[Command]:
        """The bridge may take several steps over a row, and the next tile must wait for this one's last."""
        if self._asked and self._hp.now() > self._asked_at + PATIENCE_SECONDS:
            self.start_over()
        return [] if self._asked else super().commands()

    def hear(self, report: protocol.Heights) -> None:
        if report.tag in self._asked:
            self._asked.remove(report.tag)
            row = [math.nan if isinstance(height, bool) else height for height in report.row]
            if self._tile and any(map(math.isnan, row)):
                self._gaps.add(self._tile)
            self.take_row(report.tag, row)

    def _ask(self, tag: str, x: int, z: int, step: int, count: int) -> Command:
        self._asked.add(tag)
        self._asked_at = self._hp.now()
        return command("heights", tag=tag, x=x, z=z, step=step, count=count)

    def _retry_gaps(self) -> None:
        """Only when nothing else is wanted, and only near a player, where the game may have loaded more."""
        if self._cache is None or self._wanted or self._asked:
            return
        size = self._cache.tile_metres
        players = [unit.position for unit in map(self._world.player, self._world.players()) if unit]
        for tile in sorted(self._gaps):
            x, z = (tile[0] + 0.5) * size, (tile[1] + 0.5) * size
            if any(max(abs(at.x - x), abs(at.z - z)) <= self._radius() + size for at in players):
                self._gaps.remove(tile)
                self.resample(x, z)
