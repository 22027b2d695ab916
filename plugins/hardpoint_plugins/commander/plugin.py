"""The commander is the highest id heard from within the window, this host's own included."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from hardpoint import Event, Handle, PluginHandle, Record, hookimpl
from hardpoint_plugins.net import Network


class CommanderSettings(Record, frozen=True):
    window: Annotated[float, Meta(ge=0.5, le=3600)] = 10
    """Seconds of silence after which a peer counts as gone."""
    announce: bool = False
    """Show players each change of commander."""


class CommanderChanged(Event, frozen=True):
    """This host has a new commander. `previous` is nothing for its first."""

    commander: int
    previous: int | None

    def describe(self) -> str | None:
        return f"peer {self.commander} commands" if self.previous or self.commander > 1 else None


class Commander:
    """Which peer decides for all."""

    def __init__(self, hp: PluginHandle, current: Callable[[], int | None]) -> None:
        self._hp = hp
        self._current = current

    def current(self) -> int | None:
        """Nothing while this host is new and still listening."""
        return self._current()

    def me(self) -> int:
        """This host's peer id."""
        return self._hp.peer

    def is_me(self) -> bool:
        """Whether this host commands."""
        return self._current() == self._hp.peer

    def every(self, seconds: Annotated[float, Meta(gt=0, le=1e12)], f: Callable[[], object]) -> Handle:
        """Like `hp.every`, but `f` runs only while this host commands."""
        return self._hp.every_for_caller(seconds, lambda: self.is_me() and f())


class CommanderPlugin:
    requires = ("net", "ui")
    events = (CommanderChanged,)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._current: int | None = None

    @hookimpl
    def join_network(self, network: Network) -> None:
        self._network = network

    @hookimpl
    def on_start(self) -> None:
        self.on_settings()
        self._hp.provide("commander", Commander(self._hp, lambda: self._current))
        self.on_tick()

    @hookimpl
    def on_settings(self) -> None:
        self._settings = self._hp.settings_as(CommanderSettings)
        self._network.window = self._settings.window

    @hookimpl
    def on_tick(self) -> None:
        network = self._network
        if network.alone and self._current:
            return
        highest = None if network.listening else max((self._hp.peer, *network.peers))
        if highest and highest != self._current:
            self._hp.emit(CommanderChanged(highest, self._current))
            self._current = highest
            if self._settings.announce:
                self._hp.use("ui").message(f"Peer {highest} is now the commander.")
