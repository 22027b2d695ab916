"""Who is in the world: units come and go here, with their groups, their players and their events."""

from collections import OrderedDict
from collections.abc import Iterable
from functools import partial

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import Fate, PlayerJoined, PlayerLeft, UnitDestroyed, UnitSpawned, UnitSpec

MAX_UNITS = 200_000


class Roster:
    def __init__(self, hp: PluginHandle, population: Population, units: tuple[UnitSpec, ...]) -> None:
        self.players: dict[str, Body] = {}
        self.seats = {spec.name: spec for spec in units if spec.seat}
        self.groups: dict[str, dict[str, UnitSpec]] = {}
        self.dead: OrderedDict[str, None] = OrderedDict()
        self.waiting: dict[str, UnitSpec] = {}
        self._hp = hp
        self._population = population
        self._bodies = population.bodies
        for spec in units:
            self.groups.setdefault(spec.group or spec.name, {})[spec.name] = spec
            if spec.seat and not spec.player:
                continue
            if not spec.late and spec.start_time <= 0:
                self.seat(spec.player, population.add(spec))
                continue
            self.waiting[spec.name] = spec
            if not spec.late:
                hp.after(spec.start_time, partial(self.wake, [spec]))

    def wake(self, specs: Iterable[UnitSpec]) -> bool:
        woken = [spec for spec in specs if self.waiting.pop(spec.name, None)]
        for spec in woken:
            if spec.name not in self._bodies:
                self.spawn(spec)
        return bool(woken)

    def spawn(self, spec: UnitSpec) -> Body:
        if len(self._bodies) >= MAX_UNITS:
            raise HardpointError(f"the world is full at {MAX_UNITS:,} units; destroy some first.")
        body = self._population.add(spec)
        self.groups.setdefault(body.group, {})[spec.name] = spec
        self._hp.emit(UnitSpawned(body.name, body.side, body.kind, body.type, body.origin))
        self.seat(spec.player, body)
        return body

    def remove(self, body: Body, reason: Fate) -> None:
        self._population.remove(body)
        if body.name not in self.dead:
            self.dead[body.name] = None
            if len(self.dead) > MAX_UNITS:
                self.dead.popitem(last=False)
        group = self.groups[body.group]
        if not any(name in self._bodies or name in self.seats or name in self.waiting for name in group):
            del self.groups[body.group]
        position = body.position(self._population.now)
        self._hp.emit(UnitDestroyed(body.name, body.side, body.kind, body.type, position, reason))
        self.unseat(body)

    def seat(self, player: str | None, body: Body) -> None:
        if player is not None:
            self.leave(player)
            body.player, self.players[player] = player, body
            self._hp.emit(PlayerJoined(player, body.name, body.side))

    def leave(self, player: str) -> None:
        body = self.players.get(player)
        if body and body.spec.seat:
            self.remove(body, "vacated")
        elif body:
            self.unseat(body)

    def unseat(self, body: Body) -> None:
        if body.player is not None:
            self._hp.emit(PlayerLeft(body.player, body.name, body.side))
            del self.players[body.player]
            body.player = None
