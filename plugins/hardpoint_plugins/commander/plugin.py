"""The commander is the highest id heard from within the window, this host's own included."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta

from hardpoint import Event, Handle, PluginHandle, Record, hookimpl
from hardpoint_plugins.commander.deaths import SharedDeaths
from hardpoint_plugins.commander.values import SharedValueChanged, SharedValues
from hardpoint_plugins.net import Network
from hardpoint_plugins.world import Name, WorldAccess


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

    def __init__(self, hp: PluginHandle, current: Callable[[], int | None], values: SharedValues) -> None:
        self._hp = hp
        self._values = values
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

    def set(self, key: Name, value: Any = None) -> bool:
        """Share plain data with every peer; nothing deletes it. False unless this host commands and has caught up."""
        return self._values.set(self._hp.caller() or self._hp.id, key, value, self.is_me())

    def get(self, key: Name) -> Any:
        """A copy of what this mod last `set` under that key, on whichever peer; or nothing."""
        return self._values.get(self._hp.caller() or self._hp.id, key)


class CommanderPlugin:
    requires = ("net", "ui", "world")
    events = (CommanderChanged, SharedValueChanged)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._current: int | None = None

    @hookimpl
    def join_network(self, network: Network) -> None:
        self._network = network

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._tell = world.tell

    @hookimpl
    def on_start(self) -> None:
        self.on_settings()
        hp, network = self._hp, self._network
        self._values = SharedValues(hp, network)
        self._deaths = SharedDeaths(hp, network, self._tell) if network.share_deaths and not network.alone else None
        hp.provide("commander", Commander(hp, lambda: self._current, self._values))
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
        self._values.replica.tick()
        if self._deaths:
            self._deaths.tick()
        highest = None if network.listening else max((self._hp.peer, *network.peers))
        if highest and highest != self._current:
            self._hp.emit(CommanderChanged(highest, self._current))
            self._current = highest
            if self._settings.announce:
                self._hp.use("ui").message(f"Peer {highest} is now the commander.")
