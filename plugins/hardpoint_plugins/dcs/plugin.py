"""Offers `.miz` files and live games to the world, and the scripting environment to their scripts and to mods."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from hardpoint import MissionError, PluginHandle, hookimpl
from hardpoint_plugins.bridge import GamePlugin, GameSettings
from hardpoint_plugins.dcs.catalogue.types import Catalogue, has_pydcs
from hardpoint_plugins.dcs.miz.mission_file import MissionFile
from hardpoint_plugins.dcs.miz.scenario import scenario_of
from hardpoint_plugins.dcs.records import DcsLinkChanged, DcsSettings
from hardpoint_plugins.dcs.scripting.files import ScriptFiles
from hardpoint_plugins.dcs.scripting.services import provide_services
from hardpoint_plugins.dcs.scripting.surface import Surface
from hardpoint_plugins.dcs.service import Dcs
from hardpoint_plugins.world import Kind, Scenario, Source, Terrain, facts

if TYPE_CHECKING:
    from hardpoint_plugins.bridge import GameSession

MOD = "dcs_mission"
LIMITS = {
    "frame_ms": 5000,
    "start_seconds": 60,
    "memory_mib": 1024,
    "possessions": 200_000,
    "log_lines_per_second": 20_000,
}
"""Enough for MOOSE, which a trigger loads within one frame."""


class DcsPlugin(GamePlugin):
    requires = ("world", "ui", "designations", "bridge", "picture", "weapons")
    events = (DcsLinkChanged,)

    @property
    def session_kind(self) -> type["GameSession"]:
        from hardpoint_plugins.dcs.link.session import DcsSession

        return DcsSession

    def __init__(self, hp: PluginHandle) -> None:
        super().__init__(hp)
        self._files = ScriptFiles(hp, hp.settings_as(DcsSettings), self._reload)
        self._theatre = self._files.settings.theatre
        self._mission = MissionFile(hp.warn)
        self._has_scripts = False
        self._unit_names: set[str] = set()

    def _game_settings(self) -> GameSettings:
        settings = self._hp.settings_as(DcsSettings)
        return GameSettings(settings.secret, terrain_radius=settings.terrain_radius)

    @hookimpl
    def open_world_source(self, source: str) -> Scenario | Source | None:
        if not source.lower().endswith(".miz"):
            return super().open_world_source(source)
        self._files.miz = Path(source)
        miz = self._mission.read(self._files.miz)
        self._theatre, self._has_scripts = miz.theatre or self._theatre, miz.has_scripts
        scenario = scenario_of(miz, source, self._catalogue, self._files.settings.maps)
        self._unit_names = {unit.name for unit in scenario.units}
        return scenario

    @hookimpl
    def game_declaration(self) -> Path:
        return Path(__file__).with_name("link") / "dcs.api.toml"

    @hookimpl
    def default_terrain(self) -> Terrain | None:
        if self._session or not self._theatre:
            return None
        from hardpoint_plugins.dcs.catalogue.terrain_cache import TerrainCache

        if (terrain := (cache := TerrainCache(self._theatre)).terrain()).grid:
            self._hp.log(f"the ground is {len(cache.tiles):,} tile(s) from a live game, kept in {cache.folder}.")
            return terrain
        return None

    @hookimpl
    def attributes_of_type(self, type: str, kind: Kind) -> tuple[str, ...] | None:
        known = self._catalogue.types.get(type) if self._knows_types else None
        return known.attributes if known and known.kind == kind else None

    @hookimpl
    def use_terrain(self, terrain: Terrain) -> None:
        self._terrain = terrain

    @hookimpl
    def hear_fact(self, fact: facts.Fact) -> None:
        if isinstance(fact, facts.Mapped) and fact.name:
            self._theatre = fact.name

    @hookimpl
    def on_start(self) -> None:
        hp = self._hp
        super().on_start()
        self._files.warn_of_useless_settings()
        service = Dcs(hp, self._access, lambda: self._catalogue, self._present_theatre)
        vars(service).update(self._declared.functions(hp, "dcs"))
        hp.provide("dcs", service)
        hp.provide("_dcs_surface", Surface(hp, self._present_theatre))
        miz = partial(self._mission.read, self._files.miz)
        self._book = provide_services(
            hp, self._access, self._files, miz, lambda: self._catalogue, lambda: self._terrain
        )
        if self._has_scripts and self._files.settings.scripts:
            hp.add_mod(Path(__file__).with_name(MOD), LIMITS)
        else:
            self._has_scripts = False

    @hookimpl
    def on_settings(self) -> None:
        self._files.settings = self._hp.settings_as(DcsSettings)
        super().on_settings()
        if self._has_scripts:
            self._hp.post(partial(self._hp.admin.set_enabled, MOD, self._files.settings.scripts))
            self._hp.post(partial(self._hp.admin.reload, MOD))

    @cached_property
    def _knows_types(self) -> bool:
        return bool(self._files.settings.types) or has_pydcs()

    @cached_property
    def _catalogue(self) -> Catalogue:
        types = self._files.settings.types
        file = self._hp.keep(self._hp.path(types)) if types else None
        if file and file.is_file():
            self._hp.text_of(str(file), file.read_bytes())  # for its warning
        return Catalogue(file, self._hp.warn)

    def _present_theatre(self) -> str:
        return self._theatre or "Caucasus"

    def _reload(self, saved: list[Path]) -> None:
        """The world runs on as it is, and gains the file's new units and its zones."""
        if (file := self._files.miz) and file in saved:
            try:
                miz = self._mission.read(file, again=True)
                scenario = scenario_of(miz, str(file), self._catalogue)
            except MissionError as error:
                self._hp.report(f"{error} The old scripts run on.")
                return
            self._access.tell(facts.Bullseyes(scenario.bullseyes))
            for zone in scenario.zones:
                self._access.tell(facts.Zoned(zone))
            for group in miz.groups:
                self._book.place(group)
            for unit in scenario.units:
                if unit.name not in self._unit_names:
                    self._unit_names.add(unit.name)
                    self._hp.use("world").spawn(unit)
        readers = {mod for path in saved for mod in self._files.readers.get(path, ())}
        for mod in self._hp.admin.mods():
            if mod.id in readers and mod.status != "disabled":
                self._hp.admin.reload(mod.id)
