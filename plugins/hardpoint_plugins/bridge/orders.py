"""Words mods' orders for the bridge, and does the part of them that is the host's."""

from collections.abc import Collection, Iterator

from msgspec.json import encode

from hardpoint import PluginHandle
from hardpoint_plugins.link import OrderQueue
from hardpoint_plugins.bridge.protocol import MOST_BYTES, Command, command, one_line, vector
from hardpoint_plugins.world import (
    USUAL_SPEED,
    Blame,
    Kind,
    Point,
    Tell,
    UnitSpec,
    Waypoint,
    World,
    blast,
    facts,
    orders,
)

GAME_CALLS = ("spawn", "activate", "move", "route", "steer", "remove", "destroy", "damage", "explode")
_AIRCRAFT = ("plane", "helicopter")


class Orders:
    def __init__(self, hp: PluginHandle) -> None:
        self.game_accepts: Collection[str] = GAME_CALLS
        self.spawned: dict[str, UnitSpec] = {}
        """How each unit that the host sent to the game was described."""
        self._world: World = hp.use("world")
        self._news: list[facts.Fact] = []
        """For the next tick, since an order comes in the middle of a mod's turn."""
        self._queue = OrderQueue(self._news.append)
        self._held: dict[str, tuple[orders.Spawn, str]] = {}
        """Spawns whose `start_time` is ahead, each with its mod."""
        self._time = 0.0
        self._speeds: dict[str, float] = {}
        self._blames: dict[str, Blame] = {}
        """Of the orders that are sent and unanswered."""

    def take(self, order: orders.Order, mod: str) -> None:
        match order:
            case orders.SetFlag():
                pass  # the game has no flags, and the world has set its own
            case orders.Spawn(spec) if spec.seat or spec.player or spec.follows:
                self._queue.refuse(order, mod, "this game cannot spawn a unit with `seat`, `player` or `follows`")
            case orders.Spawn(spec) if not spec.late and spec.start_time > self._time:
                self._held[spec.name] = order, mod
                self._news.append(facts.Expected(spec))
            case orders.Remove(unit) if unit in self._held:
                del self._held[unit]
                self._news.append(facts.Gone(unit, "removed"))
            case orders.Activate(group):
                held = [name for name, (spawn, _) in self._held.items() if (spawn.unit.group or name) == group]
                for name in held:
                    self._queue.add(*self._held.pop(name))
                if not held or any(spec.late and (spec.group or spec.name) == group for spec in self.spawned.values()):
                    self._queue.add(order, mod)
            case _:
                self._queue.add(order, mod)

    def begin(self, round: str, new_round: bool) -> None:
        self._queue.begin(round)
        self._blames.clear()
        if new_round:
            for spawn, mod in self._held.values():
                self._queue.refuse(spawn, mod, "a new round began")
            self._held, self.spawned, self._speeds = {}, {}, {}

    def lose(self) -> None:
        self._queue.lose()

    def hear_time(self, time: float) -> None:
        self._time = time
        for name in [name for name, (spawn, _) in self._held.items() if spawn.unit.start_time <= time]:
            self._queue.add(*self._held.pop(name))

    def hear_done(self, id: str, problem: str | None) -> None:
        self._blames.pop(id, None)
        ticket = self._queue.answer(id, one_line(problem or ""))
        if ticket and problem and isinstance(order := ticket.orders[0][0], orders.Spawn):
            self.forget(order.unit.name)

    def forget(self, unit: str) -> None:
        self.spawned.pop(unit, None)
        self._speeds.pop(unit, None)

    def blame_behind(self, by: str | None, weapon: str | None) -> Blame:
        """That of the order that did this harm. The game is told only of the unit and the weapon."""
        alike = (each for each in self._blames.values() if (each.by, each.weapon) == (by, weapon))
        return next(alike, Blame(by, weapon))

    def tend(self, tell: Tell) -> None:
        self._queue.tend()
        while self._news:
            tell(self._news.pop(0))

    def commands(self) -> Iterator[Command]:
        for ticket in self._queue.due():
            order, _ = ticket.orders[0]
            if order.call not in self.game_accepts:
                self._queue.answer(ticket.id, "this game cannot do that")
                continue
            keys = self._keys(order)
            if isinstance(order, orders.Destroy | orders.Damage | orders.Explode):
                self._blames[ticket.id] = order.blame
                keys |= {"by": order.blame.by, "weapon": order.blame.weapon}
            worded = command("order", id=ticket.id, call=order.call, unit=_unit_named(order), **keys)
            if len(encode(worded)) > MOST_BYTES // 2:
                self.hear_done(ticket.id, "the order is too large to send; shorten its route")
            else:
                yield worded

    def _keys(self, order: orders.Order) -> Command:
        match order:
            case orders.Spawn(spec):
                return self._spawn(spec)
            case orders.Activate(group):
                return {"group": group}
            case orders.Move(_, position, heading):
                return self._place(position) | {"heading": heading}
            case orders.Route(unit, waypoints, loop):
                return {"route": self._route(unit, *self._start_of(unit), waypoints), "loop": loop}
            case orders.Steer(_, position, velocity, heading):
                return self._place(position) | {"velocity": vector(velocity), "heading": heading}
            case orders.Damage(_, share):
                return {"share": min(share, 1)}
            case orders.Explode(position, power):
                lethal = blast.lethal_metres(power)
                return {"at": vector(position), "lethal": lethal, "reach": blast.REACH * lethal}
        return {}

    def _spawn(self, spec: UnitSpec) -> Command:
        self.forget(spec.name)
        self.spawned[spec.name] = spec
        return self._place(spec.position, spec.above_ground) | {
            "name": spec.name, "type": spec.type or spec.kind, "side": spec.side, "kind": spec.kind,
            "group": spec.group or spec.name, "attributes": spec.attributes, "heading": spec.heading % 360,
            "late": spec.late, "route": self._route(spec.name, spec.kind, self._altitude(spec), spec.route),
            "loop": spec.loop,
        }  # fmt: skip

    def _place(self, point: Point | Waypoint, above_ground: bool = False) -> Command:
        ground = self._world.height(point.x, point.z) if point.y is None or above_ground else 0
        on_ground = point.y is None or (above_ground and not point.y)
        return {"at": (point.x, ground + (point.y or 0), point.z), "on_ground": on_ground}

    def _altitude(self, spec: UnitSpec) -> float | None:
        place = self._place(spec.position, spec.above_ground)
        return None if place["on_ground"] else place["at"][1]

    def _start_of(self, name: str) -> tuple[Kind, float | None]:
        """A unit's kind, and its altitude unless it is on the ground. The game may have yet to report it."""
        if unit := self._world.unit(name):
            return unit.kind, unit.position.y if unit.in_air else None
        spec = self.spawned.get(name)
        return (spec.kind, self._altitude(spec)) if spec else ("vehicle", None)

    def _route(self, name: str, kind: Kind, altitude: float | None, waypoints: tuple[Waypoint, ...]) -> list[Command]:
        """As in the simulation, the last speed holds, and so does a flying aircraft's altitude."""
        route, speed = [], self._speeds.get(name, USUAL_SPEED[kind])
        for waypoint in waypoints:
            self._speeds[name] = speed = speed if waypoint.speed is None else waypoint.speed
            if waypoint.y is None and kind in _AIRCRAFT:
                place = self._place(Point(x=waypoint.x, y=altitude, z=waypoint.z))
            else:
                place = self._place(waypoint, waypoint.above_ground)
            altitude = None if place["on_ground"] else place["at"][1]
            route.append(place | {"speed": speed})
        return route


def _unit_named(order: orders.Order) -> str | None:
    return order.unit if isinstance(order, orders.UnitOrder) else None
