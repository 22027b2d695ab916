"""Offers a Luanti server to the world."""

from pathlib import Path
from typing import TYPE_CHECKING

from hardpoint import BadValue, HardpointError, hookimpl
from hardpoint_plugins.bridge import GamePlugin, GameSettings
from hardpoint_plugins.luanti.designator import HandDesignators
from hardpoint_plugins.world import GameProfile, Name, facts

if TYPE_CHECKING:
    from hardpoint_plugins.bridge import GameSession

PRIVILEGES = (
    "ban", "basic_privs", "bring", "creative", "debug", "fast", "fly", "give", "home", "interact", "kick", "noclip",
    "password", "privs", "protection_bypass", "rollback", "server", "settime", "shout", "teleport",
)  # fmt: skip
"""The engine's, and those of its usual game. Any other is a role once `[world.roles]` names it."""


class LuantiSettings(GameSettings, frozen=True):
    designator: bool | Name = True
    """Who may use a hand designator: everyone, nobody, or the players with this role."""

    def __post_init__(self) -> None:
        first_spelt: dict[str, str] = {}
        for name in self.players:
            if (other := first_spelt.setdefault(name.lower(), name)) != name:
                raise BadValue(f"has both '{other}' and '{name}' in players, who are one player in Luanti; remove one")

    def for_the_game(self) -> dict[str, object]:
        return super().for_the_game() | {"designator": self.designator}


class LuantiPlugin(GamePlugin):
    _designators: HandDesignators | None = None

    @property
    def session_kind(self) -> type["GameSession"]:
        from hardpoint_plugins.luanti.session import LuantiSession

        return LuantiSession

    def _game_settings(self) -> LuantiSettings:
        return self._hp.settings_as(LuantiSettings)

    @hookimpl
    def on_start(self) -> None:
        self._take_designator_setting()
        self._designators = HandDesignators(self._hp)
        self._hp.provide("luanti", self._declared.functions(self._hp, "luanti"))
        super().on_start()

    @hookimpl
    def on_settings(self) -> None:
        self._take_designator_setting()
        super().on_settings()

    @hookimpl
    def game_profile(self, source: str) -> GameProfile | None:
        """Its privileges are roles with no live game too, so that a mod for Luanti can be tested."""
        if source.lower().startswith(f"{self._hp.id}://"):
            # Luanti refuses a new account whose name differs from another's only in case.
            return GameProfile(PRIVILEGES, ignores_case=True, has_flags=False)
        return None if "://" in source else GameProfile(PRIVILEGES)

    @hookimpl
    def game_declaration(self) -> Path:
        return Path(__file__).with_name("luanti.api.toml")

    @hookimpl
    def hear_fact(self, fact: facts.Fact) -> None:
        if self._designators and isinstance(fact, facts.Lased) and self._may_lase(fact.player):
            self._designators.lase(fact)
        elif self._designators and isinstance(fact, facts.Unlased):
            self._designators.switch_off(fact.player)

    def _may_lase(self, player: str) -> bool:
        who = self._who_may_lase
        return self._access.people.has_role(player, who) if isinstance(who, str) else who

    def _take_designator_setting(self) -> None:
        who = self._game_settings().designator
        try:
            self._access.people.check_role(who if isinstance(who, str) else None)
        except HardpointError as error:
            raise self._hp.setting_error(f"is true, false or a role, but {error}", "designator") from None
        self._who_may_lase = who
