"""Wires the simulation's weapons to the world and the clock."""

from hardpoint import PluginHandle, Record, hookimpl
from hardpoint_plugins.weapons.flights import Flights
from hardpoint_plugins.weapons.service import Weapons
from hardpoint_plugins.weapons.shown import ShownWeapons
from hardpoint_plugins.world import WorldAccess


class WeaponsSettings(Record, frozen=True):
    """There are none, so any key is a mistake."""


class WeaponsPlugin:
    requires = ("world", "designations")

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._access = world

    @hookimpl
    def on_start(self, hp: PluginHandle) -> None:
        hp.settings_as(WeaponsSettings)
        self._flights, self._shown = Flights(hp, self._access), ShownWeapons(hp, self._access)
        hp.provide("weapons", Weapons(hp, self._access, self._flights, self._shown))

    @hookimpl
    def on_tick(self, dt: float) -> None:
        self._flights.advance(dt)
        self._shown.hide_stale()

    @hookimpl
    def on_round_started(self) -> None:
        self._flights.clear()
        self._shown.clear()
