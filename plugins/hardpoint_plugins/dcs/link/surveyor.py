"""Samples a theatre's ground through the hook, into the terrain cache."""

from hardpoint_plugins import link
from hardpoint_plugins.dcs.link.wire import Command
from hardpoint_plugins.dcs.terrain_cache import TerrainCache
from hardpoint_plugins.world import Tell


class Surveyor(link.Surveyor[Command]):
    _theatre: str | None = None

    def turn_to(self, theatre: str, tell: Tell) -> None:
        if theatre != self._theatre:
            self._theatre = theatre
            self.survey(TerrainCache(theatre), tell)

    def hear_row(self, tag: str, decimetres: str) -> None:
        self.take_row(tag, [int(number) / 10 for number in decimetres.split()])

    def _ask(self, tag: str, x: int, z: int, step: int, count: int) -> Command:
        return "heights", tag, x, z, step, count
