"""An order's keys on the wire, with what the simulation would assume filled in."""

from collections.abc import Callable

from msgspec.structs import asdict

from hardpoint_plugins.bridge.declared.calls import CallOrder
from hardpoint_plugins.bridge.declared.on_the_wire import keys_of
from hardpoint_plugins.bridge.protocol import Command, vector
from hardpoint_plugins.world import USUAL_SPEED, Blame, Kind, Point, Position, UnitSpec, Waypoint, World, blast, orders

_AIRCRAFT = ("plane", "helicopter")


class OrderKeys:
    def __init__(self, world: World, as_ordered: Callable[[str], UnitSpec | None]) -> None:
        self.speeds: dict[str, float] = {}
        """The last that each unit was given."""
        self._world = world
        self._as_ordered = as_ordered

    def of(self, order: orders.Order) -> Command:
        """An order's fields are its keys, with these few exceptions."""
        match order:
            case CallOrder():
                return keys_of(order)
            case orders.Spawn(spec):
                return self._spawn(spec)
            case orders.Route(unit, waypoints, loop):
                return {"unit": unit, "route": self._route(unit, *self._start_of(unit), waypoints), "loop": loop}
        keys: Command = {}
        for name, value in asdict(order).items():
            if isinstance(value, Blame):
                keys |= asdict(value)
            elif isinstance(value, Point):
                keys |= self._place(value)
            else:
                keys["at" if name == "position" else name] = vector(value) if isinstance(value, Position) else value
        if isinstance(order, orders.Explode):
            keys |= {"lethal": (lethal := blast.lethal_metres(order.power)), "reach": blast.REACH * lethal}
        return keys

    def _spawn(self, spec: UnitSpec) -> Command:
        self.speeds.pop(spec.name, None)
        return self._place(spec.position, spec.above_ground) | {
            "name": spec.name, "type": spec.type or spec.kind, "side": spec.side, "kind": spec.kind,
            "group": spec.group or spec.name, "attributes": spec.attributes, "heading": spec.heading % 360,
            "late": spec.late, "route": self._route(spec.name, spec.kind, self._altitude(spec), spec.route),
            "loop": spec.loop,
        }  # fmt: skip

    def _place(self, point: Point | Waypoint, above_ground: bool = False) -> Command:
        ground = self._world.height(point.x, point.z) if point.y is None or above_ground else 0
        on_ground = point.y is None or (above_ground and not point.y)
        above = {"above": point.y} if above_ground and point.y else {}
        return {"at": (point.x, ground + (point.y or 0), point.z), "on_ground": on_ground} | above

    def _altitude(self, spec: UnitSpec) -> float | None:
        place = self._place(spec.position, spec.above_ground)
        return None if place["on_ground"] else place["at"][1]

    def _start_of(self, name: str) -> tuple[Kind, float | None]:
        """A unit's kind, and its altitude unless it is on the ground. The game may have yet to report it."""
        if unit := self._world.unit(name):
            return unit.kind, unit.position.y if unit.in_air else None
        spec = self._as_ordered(name)
        return (spec.kind, self._altitude(spec)) if spec else ("vehicle", None)

    def _route(self, name: str, kind: Kind, altitude: float | None, waypoints: tuple[Waypoint, ...]) -> list[Command]:
        """As in the simulation, the last speed holds, and so does a flying aircraft's altitude."""
        route, speed = [], self.speeds.get(name, USUAL_SPEED[kind])
        place: Command
        for waypoint in waypoints:
            self.speeds[name] = speed = speed if waypoint.speed is None else waypoint.speed
            if waypoint.y is None and kind in _AIRCRAFT:
                place = self._place(Point(x=waypoint.x, y=altitude, z=waypoint.z)) | {"level": True}
            else:
                place = self._place(waypoint, waypoint.above_ground)
            altitude = None if place["on_ground"] else place["at"][1]
            route.append(place | {"speed": speed})
        return route
