"""Offers a game with a bridge to the world, and its declared calls and events to mods."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from hardpoint import MissionError, Place, PluginHandle, hookimpl, hookspec
from hardpoint_plugins.bridge.declared.registry import Declared
from hardpoint_plugins.bridge.installer import Address
from hardpoint_plugins.bridge.settings import BridgeSettings, GameSettings
from hardpoint_plugins.ui import UiAccess
from hardpoint_plugins.world import Scenario, Source, WorldAccess, facts

if TYPE_CHECKING:
    from hardpoint_plugins.bridge.session import GameSession


class GamePlugin:
    """Opens the addresses that begin with its id."""

    requires: tuple[str, ...] = ("world", "ui", "designations", "bridge")

    @property
    def session_kind(self) -> type["GameSession"]:
        """A subclass may simply set it. The built-in ones import theirs late, as most runs have no game."""
        from hardpoint_plugins.bridge.session import GameSession

        return GameSession

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._session: GameSession | None = None
        self._game_settings()

    def _game_settings(self) -> GameSettings:
        return self._hp.settings_as(GameSettings)

    @hookimpl
    def open_world_source(self, source: str) -> Scenario | Source | None:
        hp, settings = self._hp, self._game_settings()
        if not source.lower().startswith(f"{hp.id}://"):
            return None
        found = re.fullmatch(r"\w+://(?:([\w.-]+)|\[([\da-f:.]+)\]):(\d{1,5})/?", source.lower(), re.ASCII)
        if found is None or not 0 < int(found[3]) < 2**16:
            problem = f"a game is written {hp.id}://127.0.0.1:PORT, or with another address for the host to listen on."
            raise MissionError(problem, Place("world.source"))
        if hp.dry:
            return Scenario()
        if not (secret := settings.secret or os.environ.get(f"HARDPOINT_{hp.id.upper()}_SECRET")):
            raise hp.setting_error("is needed for a live game. Copy the one that its bridge has.", "secret")
        address = Address(int(found[3]), secret, found[1] or found[2])
        if unsafe := address.why_unsafe():
            raise hp.setting_error(unsafe, "secret")
        self._session = self.session_kind(hp, address, settings)
        return self._session

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._access = world

    @hookimpl
    def join_ui(self, ui: UiAccess) -> None:
        self._ui = ui

    @hookimpl
    def join_bridge(self, declared: Declared) -> None:
        self._declared = declared

    @hookimpl
    def on_start(self) -> None:
        if self._session:
            self._session.start(self._access, self._ui, self._declared)

    @hookimpl
    def on_settings(self) -> None:
        settings = self._game_settings()
        if self._session:
            self._session.use_settings(settings)


class BridgeHooks:
    @hookspec
    def game_declaration(self) -> Path | None:
        """The file that declares a game's own calls and events. Its plugin provides the service."""

    @hookspec
    def join_bridge(self, declared: Declared) -> None:
        """Called once, as `bridge` starts. `declared.functions(hp, name)` are the calls for that service."""


class BridgePlugin(GamePlugin):
    requires = ("world", "ui", "designations")
    hookspecs = BridgeHooks

    def _game_settings(self) -> BridgeSettings:
        return self._hp.settings_as(BridgeSettings)

    @cached_property
    def _all_declared(self) -> Declared:
        hp, self._apis, files = self._hp, self._game_settings().apis, []
        for index, name in enumerate(self._apis):
            files.append(file := hp.keep(hp.path(name)))
            if not file.is_file():
                raise hp.setting_error(
                    f"names no file: '{name}'. Paths start from the mission's folder.", "apis", index
                )
            hp.text_of(str(file), file.read_bytes())  # for its warning
            hp.watch(file, self._warn_of_change)
        return Declared(hp.hooks.game_declaration(), files)

    @hookimpl
    def declared_calls(self) -> Mapping[str, bool]:
        return {name: call.reads_only for name, call in self._all_declared.calls.items()}

    @hookimpl
    def on_start(self) -> None:
        hp, declared = self._hp, self._all_declared
        declared.start(hp, self._access)
        hp.hooks.join_bridge(declared=declared)
        for each in declared.listed:
            hp.provide(each.service, declared.functions(hp, each.service))
        if hp.dry:
            hp.provide("_declared", {"calls": declared.caller.made, "reply": declared.caller.reply})
        super().on_start()

    @hookimpl
    def on_settings(self) -> None:
        super().on_settings()
        if self._game_settings().apis != self._apis:
            self._warn_of_change()

    @hookimpl
    def hear_fact(self, fact: facts.Fact) -> None:
        if isinstance(fact, facts.Happened):
            self._hp.emit(fact.event, msgspec.json.decode(fact.data))
        elif isinstance(fact, facts.Answered):
            self._declared.caller.hear(fact)

    def _warn_of_change(self, files: object = None) -> None:
        self._hp.warn("a change to the declarations in bridge.apis takes effect at the next start.")
