"""Offers `.miz` files and live games to the world, and the scripting environment to their scripts and to mods."""

import re
import time
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import hardpoint_lua
from hardpoint import MissionError, Place, PluginHandle, hookimpl
from hardpoint_plugins.dcs.catalogue import Catalogue
from hardpoint_plugins.dcs.miz import read_miz
from hardpoint_plugins.dcs.records import DcsLinkChanged, DcsSettings
from hardpoint_plugins.dcs.scenario import scenario_of
from hardpoint_plugins.dcs.script_files import ScriptFiles
from hardpoint_plugins.dcs.script_support import ScriptSupport
from hardpoint_plugins.dcs.service import Dcs
from hardpoint_plugins.dcs.terrain_cache import TerrainCache
from hardpoint_plugins.world import Feed, Scenario, Terrain

if TYPE_CHECKING:
    from hardpoint_plugins.dcs.link.session import Session

MOD = "dcs_mission"
LIMITS = {
    "frame_ms": 5000,
    "start_seconds": 60,
    "memory_mib": 1024,
    "possessions": 200_000,
    "log_lines_per_second": 20_000,
}
"""Enough for MOOSE, which a trigger loads within one frame."""
LOOK_EVERY = 0.15


class DcsPlugin:
    requires = ("world", "ui", "designations", "picture")
    events = (DcsLinkChanged,)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._files = ScriptFiles(hp, hp.settings_as(DcsSettings))
        self._theatre = self._files.settings.theatre
        self._has_scripts = False
        self._unit_names: set[str] = set()
        self._next_look = 0.0
        self._session: Session | None = None

    @hookimpl
    def open_world_source(self, source: str) -> Scenario | Feed | None:
        if source.lower().startswith("dcs://"):
            return self._link_to(source)
        if not source.lower().endswith(".miz"):
            return None
        self._files.miz = Path(source)
        miz = read_miz(self._files.miz)
        self._theatre, self._has_scripts = miz.theatre or self._theatre, miz.has_scripts
        scenario = scenario_of(miz, source, self._catalogue, self._hp.warn)
        self._unit_names = {unit.name for unit in scenario.units}
        return scenario

    @hookimpl
    def default_terrain(self) -> Terrain | None:
        if self._session:
            Terrain.prepare()
        elif self._theatre and (terrain := (cache := TerrainCache(self._theatre)).terrain()).grid:
            self._hp.log(f"the ground is {len(cache.tiles):,} tile(s) from a live game, kept in {cache.folder}.")
            return terrain
        return None

    @hookimpl
    def on_start(self) -> None:
        hp = self._hp
        if self._session:
            self._session.start()
        self._files.warn_of_useless_settings()
        hp.provide("dcs", Dcs(hp, lambda: self._catalogue, self._present_theatre))
        hp.provide("_dcs_scripts", ScriptSupport(hp, self._files))
        hp.offer_lua_api("dcs", Path(hardpoint_lua.__file__).with_name("dcs") / "api")
        if self._has_scripts and self._files.settings.scripts:
            hp.add_mod(Path(__file__).with_name(MOD), LIMITS)
        else:
            self._has_scripts = False

    @hookimpl
    def on_settings(self) -> None:
        self._files.settings = self._hp.settings_as(DcsSettings)
        if self._has_scripts:
            self._hp.post(partial(self._hp.admin.set_enabled, MOD, self._files.settings.scripts))
            self._hp.post(partial(self._hp.admin.reload, MOD))

    @hookimpl
    def on_tick(self) -> None:
        if self._files.readers and self._hp.admin.watching and time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + LOOK_EVERY
            if saved := self._files.saved():
                self._hp.post(partial(self._reload, saved))

    @cached_property
    def _catalogue(self) -> Catalogue:
        types = self._files.settings.types
        return Catalogue(self._hp.path(types) if types else None, self._hp.warn)

    def _present_theatre(self) -> str:
        return (self._session and self._session.theatre) or self._theatre or "Caucasus"

    def _link_to(self, source: str) -> Scenario | Feed:
        from hardpoint_plugins.dcs.link.session import Session

        address = re.fullmatch(r"dcs://(?:127\.0\.0\.1|localhost):(\d{1,5})/?", source, re.IGNORECASE)
        if address is None or not 0 < int(address[1]) < 2**16:
            problem = (
                "a game is written dcs://127.0.0.1:PORT. Its hook listens only there; tunnel to another machine's."
            )
            raise MissionError(problem, Place("world.source"))
        if not self._files.settings.secret:
            raise self._hp.setting_error("is needed for a live game. hardpoint dcs install prints it.", "secret")
        if self._hp.admin.dry:
            return Scenario()
        self._session = Session(self._hp, int(address[1]), lambda: self._files.settings)
        return self._session

    def _reload(self, saved: list[Path]) -> None:
        """The world runs on as it is, and gains the live units that are new in the file."""
        if (file := self._files.miz) and file in saved:
            try:
                units = scenario_of(read_miz(file), str(file), self._catalogue, self._hp.warn).units
            except MissionError as error:
                self._hp.report(f"{error} The old scripts run on.")
                return
            for unit in units:
                if unit.name not in self._unit_names and not (unit.seat or unit.late):
                    self._unit_names.add(unit.name)
                    self._hp.use("world").spawn(unit)
        readers = {mod for path in saved for mod in self._files.readers.get(path, ())}
        for mod in self._hp.admin.mods():
            if mod.id in readers and mod.status != "disabled":
                self._hp.admin.reload(mod.id)
