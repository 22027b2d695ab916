"""Writes orders as the hook's commands, and says which of them the game cannot do."""

from collections.abc import Sequence
from urllib.parse import quote

from hardpoint_plugins.world import Side, UnitSpec, Waypoint, orders

MOST_WAYPOINTS, MOST_BYTES = 200, 30_000
_SIDES: dict[Side, int] = {"neutral": 0, "red": 1, "blue": 2}
_USUAL_TYPES = {
    "vehicle": "Ural-375", "static": "Ural-375", "ship": "Dry-cargo ship-1", "plane": "Yak-40", "helicopter": "Mi-8MT",
}  # fmt: skip
"""For a spawn that names none. They are unarmed, and every copy of the game has them."""
Fields = tuple[object, ...]


def objection(order: orders.Order) -> str | None:
    """Why the game cannot do it, as far as that is known without asking."""
    match order:
        case orders.Route(_, route) | orders.Spawn(UnitSpec(route=route)) if len(route) > MOST_WAYPOINTS:
            return f"a route in the game has at most {MOST_WAYPOINTS} waypoints"
        case orders.Spawn(spec):
            return _objection_to_spawn(spec)
    return None


def _objection_to_spawn(spec: UnitSpec) -> str | None:
    if spec.player or spec.seat:
        return "the game cannot add a player or a seat; put it in the mission file"
    if spec.follows:
        return "the game cannot spawn a unit on another; leave out 'follows'"
    if spec.start_time > 0:
        return "a live game takes no 'start_time'; spawn it when it is due, or make it 'late' and activate it"
    if spec.kind in ("plane", "helicopter") and spec.position.y is None:
        return "aircraft are spawned in the air; give the position a 'y'"
    if spec.kind == "static" and (spec.late or spec.route):
        return "a static cannot be late or have a route"
    return None


def share_a_group(a: UnitSpec, b: UnitSpec) -> bool:
    """Whether the game can add both in one call. Its statics have no groups."""
    alike = (a.group or a.name, a.side, a.kind, a.late) == (b.group or b.name, b.side, b.kind, b.late)
    return alike and a.kind != "static"


def fits_a_line(fields: Fields) -> bool:
    written = (f"{field:.2f}" if isinstance(field, float) else str(field) for field in fields)
    return sum(len(quote(field, safe=" ", errors="replace")) + 1 for field in written) <= MOST_BYTES


def fields_of(batch: Sequence[orders.Order]) -> Fields:
    """`batch` is one order, or the spawns of one group."""
    match order := batch[0]:
        case orders.Spawn():
            return _spawn([each.unit for each in batch if isinstance(each, orders.Spawn)])
        case orders.Activate(group):
            return order.call, group
        case orders.Route(unit, waypoints, loop):
            return order.call, unit, *_route(waypoints, loop)
        case orders.Remove(unit) | orders.Destroy(unit):
            return order.call, unit
        case orders.Explode(at, power):
            return order.call, at.x, at.y, at.z, repr(power)
        case orders.SetEmission(unit, on):
            return order.call, unit, int(on)
        case orders.SetFlag(flag, value):
            return order.call, flag, repr(float(value))
    raise ValueError(f"the hook has no {order.call}")


def _spawn(specs: list[UnitSpec]) -> Fields:
    first, units = specs[0], dict[str, Fields]()
    for spec in specs:  # as in the simulation, a second spawn of a name changes nothing
        at = spec.position
        place = at.x, "" if at.y is None else at.y, at.z, int(spec.above_ground)
        units.setdefault(spec.name, (spec.name, spec.type or _USUAL_TYPES[spec.kind], spec.heading, *place))
    leader = next((spec for spec in specs if spec.route), first)
    group = first.group or first.name, _SIDES[first.side], first.kind, int(first.late), len(units)
    return "spawn", *group, *(field for unit in units.values() for field in unit), *_route(leader.route, leader.loop)


def _route(waypoints: Sequence[Waypoint], loop: bool) -> Fields:
    points = [(point.x, point.y, point.z, int(point.above_ground), point.speed) for point in waypoints]
    return int(loop), len(points), *("" if field is None else field for point in points for field in point)
