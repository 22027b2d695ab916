"""Wires the collection to the clock, the world and its settings."""

from hardpoint import PluginHandle, hookimpl, hookspec
from hardpoint_plugins.picture.collector import Collector, Watcher
from hardpoint_plugins.picture.records import Chat, PictureSettings, SymbolChanged
from hardpoint_plugins.picture.service import Picture
from hardpoint_plugins.ui import UiAccess
from hardpoint_plugins.world import Terrain, UnitDestroyed, UnitSpawned, WorldAccess, facts


class PictureHooks:
    @hookspec
    def watch_picture(self) -> Watcher | None:
        """Return a watcher to be given each slice. Called once, when `picture` starts."""


class PicturePlugin:
    requires = ("world", "ui")
    events = (SymbolChanged, Chat)
    hookspecs = PictureHooks

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._access = world

    @hookimpl
    def join_ui(self, ui: UiAccess) -> None:
        self._ui = ui

    @hookimpl
    def use_terrain(self, terrain: Terrain) -> None:
        self._terrain = terrain

    @hookimpl
    def hear_fact(self, fact: facts.Fact) -> None:
        if isinstance(fact, facts.Chatted):
            self._hp.emit(Chat(fact.side, fact.player, "player", fact.text))

    @hookimpl
    def on_start(self, hp: PluginHandle) -> None:
        self._collector = Collector(hp.use("world"), hp.settings_as(PictureSettings), hp.hooks.watch_picture())
        hp.provide("picture", Picture(hp, self._access, self._ui, self._collector, lambda: self._terrain))

    @hookimpl
    def on_settings(self) -> None:
        self._collector.configure(self._hp.settings_as(PictureSettings))

    @hookimpl
    def on_tick(self) -> None:
        self._collector.tick(self._hp.now())

    @hookimpl
    def on_unit_spawned(self, event: UnitSpawned) -> None:
        self._collector.unit_spawned(event.unit)

    @hookimpl
    def on_unit_destroyed(self, event: UnitDestroyed) -> None:
        self._collector.unit_destroyed(event.unit)
