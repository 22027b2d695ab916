"""Wires the timeline to the clock, the network and `mission.toml`."""

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import MilestoneReached, MilestoneSettings
from hardpoint_plugins.milestones.service import Milestones
from hardpoint_plugins.milestones.timeline import MISSION, Timeline
from hardpoint_plugins.milestones.tracks import Tracks
from hardpoint_plugins.net import Network
from hardpoint_plugins.world import UnitSpawned, World


class MilestonesPlugin:
    requires = ("world", "net", "commander")
    events = (MilestoneReached,)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._timeline = Timeline(hp)

    @hookimpl
    def join_network(self, network: Network) -> None:
        self._network = network

    @hookimpl
    def on_start(self) -> None:
        hp = self._hp
        self._world: World = hp.use("world")
        self._tracks = Tracks(self._world, self._network.alone)
        self._progress = Progress(hp, self._network, hp.use("commander"), self._timeline, self._tracks)
        self._mission_units = self._present_units()
        self.on_settings()
        hp.provide("milestones", Milestones(hp, self._timeline, self._progress, self._tracks, self._known_units))

    @hookimpl
    def on_settings(self) -> None:
        entries = self._hp.settings_as(MilestoneSettings).entries
        for fault in self._timeline.faults(MISSION, entries, self._known_units):
            error = self._hp.setting_error(fault.problem, "entries", *fault.path)
            if not self._hp.admin.dry:
                raise error
            self._hp.report(error)  # a check wants every fault, and runs no frame on the table
        if entries or MISSION in self._timeline.tables:
            self._timeline.tables.put(MISSION, entries)

    @hookimpl
    def on_tick(self) -> None:
        self._progress.tick()

    @hookimpl
    def on_unit_spawned(self, event: UnitSpawned) -> None:
        self._tracks.take_up(event.unit, self._progress.time())

    def _present_units(self) -> set[str]:
        return {name for group in self._world.groups() for name in group.units}

    def _known_units(self) -> set[str]:
        """A table stays valid when one of its units has been sunk."""
        return self._mission_units | self._present_units() | self._tracks.listed()
