"""The `picture` service."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from hardpoint import Handle, HardpointError, Holdings, PluginHandle, suggest
from hardpoint_plugins.picture.collector import Collector
from hardpoint_plugins.picture.detection import compute_view, usual_symbol
from hardpoint_plugins.picture.records import Chat, Contact, Mode, Symbol, SymbolChanged, SymbolRequest
from hardpoint_plugins.ui import MessageOptions, Ui, UiAccess
from hardpoint_plugins.world import Name, Side, Terrain, World, WorldAccess

Line = Annotated[str, Meta(min_length=1, max_length=500)]
View = tuple[Side, str | None]


class Picture:
    """What each side's radars see, and the talk between its controllers and players."""

    def __init__(
        self, hp: PluginHandle, access: WorldAccess, ui: UiAccess, collector: Collector, terrain: Callable[[], Terrain]
    ) -> None:
        self._hp = hp
        self._permits, self._spelt = access.orders.permits, access.people.spelt
        self._rules, self._commands = access.rules, ui.commands
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")
        self._collector = collector
        self._terrain = terrain
        self._labels: dict[View, dict[str, tuple[Symbol, str]]] = {}
        self._views: dict[View, tuple[Contact, ...]] = {}
        self._cycle = -1
        self._vetoes: Holdings[int, Callable[[SymbolRequest], Any]] = hp.holdings("vetoes")
        self._serials = itertools.count()
        hp.on("unit_destroyed", lambda event: self._forget(event.unit))

    def contacts(self, side: Side, radar: Name | None = None) -> tuple[Contact, ...]:
        """A side's view as of the last whole cycle; with `radar`, the view from that one alone."""
        if self._cycle != self._collector.cycles:
            self._cycle, self._views = self._collector.cycles, {}
        if (side, radar) not in self._views:
            labels = self._labels.get((side, radar), {})
            self._views[side, radar] = compute_view(self._collector.units(), self._terrain(), side, radar, labels)[0]
        return self._views[side, radar]

    def updated_at(self) -> float:
        """When the last whole cycle ended. Positions in `contacts` change only when this does."""
        return self._collector.ended_at

    def mode(self) -> Mode:
        """Whether there is one view for each side, or one for each radar."""
        return self._collector.settings.mode

    def change_symbol(self, request: SymbolRequest) -> str | None:
        """Change a contact's symbol or label in one view. Gives nothing, or the reason that it was refused."""
        unit = self._world.unit(request.unit)
        if unit is None:
            return "there is no such contact."
        for veto in list(self._vetoes.values()):
            verdict = veto(request)
            if verdict is False or isinstance(verdict, str):
                return verdict or "a mod refused the change."
        labels = self._labels.setdefault((request.side, request.radar), {})
        symbol, label = labels.get(unit.name) or (usual_symbol(unit.side, request.side), "")
        labels[unit.name] = request.symbol or symbol, label if request.label is None else request.label
        self._views.pop((request.side, request.radar), None)
        self._hp.emit(SymbolChanged(request.side, request.radar, unit.name, *labels[unit.name], request.by))
        return None

    def veto(self, f: Callable[[SymbolRequest], Any]) -> Handle:
        """`f(request)` is asked before each change. It refuses by returning false, or the reason as text."""
        self._vetoes.put(key := next(self._serials), f)
        return Handle(partial(self._vetoes.remove, key))

    def chat(self, side: Side, sender: Name, text: Line) -> None:
        """Speak as a controller, to that side's players and controllers."""
        self._hp.emit(Chat(side, sender, "controller", text))
        self._ui.message(f"{sender}: {text}", MessageOptions(side=side))

    def say(self, player: Name, text: Line, side: Side | None = None) -> None:
        """Speak as a player, to that side's controllers, or give a `-command`. One not connected needs a `side`."""
        if not self._permits("say", self._hp.calling_mod()):
            return
        player = self._spelt(player)
        unit = self._world.player(player)
        side = unit.side if unit else side or self._world.player_side(player)
        if side is None:
            raise HardpointError(f"there is no player '{player}'. {suggest(player, self._world.connected())}")
        if (command := self._commands.as_heard(text)) or self._rules.allows(player, "chat"):
            self._hp.emit(Chat(side, player, "player", command or text))

    def _forget(self, unit: str) -> None:
        for labels in self._labels.values():
            labels.pop(unit, None)
