"""Offers a Luanti server to the world."""

from pathlib import Path

import hardpoint_lua
from hardpoint import hookimpl
from hardpoint_plugins.bridge import GamePlugin, GameSession
from hardpoint_plugins.luanti.designator import HandDesignators
from hardpoint_plugins.luanti.mod_folder import ModFolder
from hardpoint_plugins.world import facts


class LuantiSession(GameSession):
    installer = ModFolder
    game_accepts = GameSession.calls_in(Path(hardpoint_lua.__file__).with_name("luanti") / "orders.lua")


class LuantiPlugin(GamePlugin):
    session_kind = LuantiSession
    _designators: HandDesignators | None = None

    @hookimpl
    def on_start(self) -> None:
        self._designators = HandDesignators(self._hp)
        self._hp.provide("luanti", self._declared.functions(self._hp, "luanti"))
        super().on_start()

    @hookimpl
    def game_declaration(self) -> Path:
        return Path(__file__).with_name("luanti.api.toml")

    @hookimpl
    def hear_fact(self, fact: facts.Fact) -> None:
        if self._designators and isinstance(fact, facts.Lased):
            self._designators.lase(fact)
        elif self._designators and isinstance(fact, facts.Unlased):
            self._designators.switch_off(fact.player)
