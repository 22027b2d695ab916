"""Offers the `ui` service, and passes on what players do in a live game."""

from contextlib import suppress
from typing import Any

from hardpoint import HardpointError, PluginHandle, Record, hookimpl, hookspec
from hardpoint_plugins.ui.commands import Commands
from hardpoint_plugins.ui.marks import MarkStore
from hardpoint_plugins.ui.menus import MenuStore
from hardpoint_plugins.ui.panels import Panels
from hardpoint_plugins.ui.records import (
    Effect,
    MarkAdded,
    MarkOptions,
    MarkRemoved,
    MenuClicked,
    Message,
    MessageOptions,
)
from hardpoint_plugins.ui.service import Ui, UiAccess
from hardpoint_plugins.world import WorldAccess, facts


class UiSettings(Record, frozen=True):
    """There are none, so any key is a mistake."""


class UiHooks:
    @hookspec
    def join_ui(self, ui: UiAccess) -> None:
        """For a plugin that shows panels or hears commands. Called once, as `ui` starts."""


class UiPlugin:
    hookspecs = UiHooks
    requires = ("world",)
    events = (Message, MarkAdded, MarkRemoved, MenuClicked, Effect)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._started = False
        self._unheard_chats = 0
        """From the game. Each has a whole allowance of time, as does a click, so that a flood stops no mod."""

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._access = world

    @hookimpl
    def on_start(self) -> None:
        hp = self._hp
        hp.settings_as(UiSettings)
        people = self._access.people
        self._marks, self._menus = MarkStore(hp, hp.use("world")), MenuStore(hp, self._access)
        self._commands = Commands(hp, people)
        parts = UiAccess(self._commands, Panels(hp, people))
        hp.provide("ui", Ui(hp, self._access, self._marks, self._menus, parts))
        hp.hooks.join_ui(ui=parts)
        self._started = True

    @hookimpl(optionalhook=True)
    def on_chat(self, event: Any) -> None:
        """The event is `picture`'s, which builds on this plugin."""
        if event.origin == "player":
            if self._unheard_chats:
                self._unheard_chats -= 1
                self._hp.renew_allowances()
            self._commands.hear(event.sender, event.side, event.text)

    @hookimpl
    def on_round_started(self) -> None:
        self._marks.erase_all()

    @hookimpl
    def hear_fact(self, fact: facts.Fact) -> bool:
        if not self._started:  # a source's first facts come as the world starts, before there is any menu or map
            return False
        match fact:
            case facts.Marked(owner, key, position, text, side, author):
                self._marks.draw_for_player(
                    owner, key, MarkOptions(position=position, text=text, side=side, author=author)
                )
            case facts.Unmarked(owner, key):
                self._marks.erase(owner, key)
            case facts.Forbidden(player, action, mod, message) if message and action != "connect":
                self._hp.emit(Message(message, None, player, MessageOptions().duration, mod))
            case facts.Chatted():
                self._unheard_chats += 1
            case facts.Clicked(player, path):
                self._hp.renew_allowances()
                return self._click(player, path)
        return True

    def _click(self, player: str, path: tuple[str, ...]) -> bool:
        """False if the entry or the player went while the click was on its way."""
        if unit := self._hp.use("world").player(player):
            with suppress(HardpointError):
                self._menus.click(player, unit, path)
                return True
        return False
