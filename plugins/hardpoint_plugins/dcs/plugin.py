"""Offers `.miz` files to the world as a source."""

from pathlib import Path

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.world import Scenario


class DcsPlugin:
    requires = ("world",)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp

    @hookimpl
    def open_world_source(self, source: str) -> Scenario | None:
        if not source.lower().endswith(".miz"):
            return None
        from hardpoint_plugins.dcs.miz import read_miz
        from hardpoint_plugins.dcs.scenario import scenario_of

        return scenario_of(read_miz(Path(source)), source, self._hp.warn)
