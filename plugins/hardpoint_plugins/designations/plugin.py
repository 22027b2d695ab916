"""Wires the registry to the host's clock and settings."""

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.designations.codes import diallable
from hardpoint_plugins.designations.lasing import Lasing
from hardpoint_plugins.designations.records import (
    DesignationPublished,
    DesignationRemoved,
    DesignationSettings,
)
from hardpoint_plugins.designations.registry import Registry, Sighting
from hardpoint_plugins.designations.replica import DesignationReplica
from hardpoint_plugins.designations.service import Designations
from hardpoint_plugins.net import Network
from hardpoint_plugins.world import UnitDestroyed


class DesignationsPlugin:
    requires = ("world", "net")
    events = (DesignationPublished, DesignationRemoved)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._registry = Registry(hp, self._settings())
        self._restored: list[Sighting] = []

    @hookimpl
    def join_network(self, network: Network) -> None:
        if not network.alone:
            DesignationReplica(self._hp, network, self._registry)

    @hookimpl
    def on_start(self) -> None:
        hp, world = self._hp, self._hp.use("world")
        self._lasing = Lasing(hp, world, self._registry)
        self._sweeper = hp.every(self._registry.settings.sweep_interval, self._registry.sweep)
        hp.provide("designations", Designations(hp, world, self._registry, self._lasing))
        hp.admin.checkpoints.include(list[Sighting], self._saved, self._put_back)

    @hookimpl
    def on_tick(self) -> None:
        while self._restored:  # their mods have now started, or failed to
            entry, reports = self._restored.pop().entry, self._registry.reports
            is_ours = entry.designator in reports and reports.holder(entry.designator) == self._hp.id
            if is_ours and not self._hp.hand_over(reports, entry.designator, entry.owner):
                self._registry.remove(entry.designator, "removed")
        self._lasing.update()

    @hookimpl
    def on_unit_destroyed(self, event: UnitDestroyed) -> None:
        self._lasing.note_death(event.unit)

    @hookimpl
    def on_round_started(self) -> None:
        for designator in list(self._registry.reports):
            self._registry.remove(designator, "removed")

    @hookimpl
    def on_settings(self) -> None:
        self._registry.settings = self._settings()
        self._sweeper.cancel()
        self._sweeper = self._hp.every(self._registry.settings.sweep_interval, self._registry.sweep)

    def _saved(self, for_a_journal: bool) -> list[Sighting]:
        return [*self._registry.reports.values(), *self._registry.ended_by_the_stop]

    def _put_back(self, saved: list[Sighting]) -> None:
        """They outlast a reload, and so a restart."""
        self._restored = saved
        for report in saved:
            self._registry.reports.put(report.entry.designator, report)

    def _settings(self) -> DesignationSettings:
        settings = self._hp.settings_as(DesignationSettings)
        lowest, highest = settings.lowest_code, settings.highest_code
        if not diallable(lowest, highest):
            problem = f"leaves no code from {lowest} to {highest} whose digits are all 1 to 8; widen the range"
            raise self._hp.setting_error(
                problem, "highest_code" if "highest_code" in self._hp.settings else "lowest_code"
            )
        return settings
