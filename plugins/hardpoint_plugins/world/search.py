"""Finds the units that match a filter, for Python's reads and Lua's alike."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from itertools import compress
from operator import attrgetter

from hardpoint import HardpointError
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.geometry import covers, reach
from hardpoint_plugins.world.records import Position, UnitFilter
from hardpoint_plugins.world.state import State

Found = tuple[list[Body], list[Position]]


def search(state: State, filter: UnitFilter) -> Found:
    """The units and their positions: oldest first, or with `near`, nearest first."""
    population, near = state.population, filter.near
    zone = None if filter.zone is None else state.zones.known(filter.zone)
    radius = math.inf if filter.radius is None else filter.radius
    candidates: Iterable[Body] = population.bodies.values()
    if near:
        centre = Position(near.x, population.terrain.height(near.x, near.z) if near.y is None else near.y, near.z)
        candidates = population.around(centre, radius)
    elif filter.radius is not None:
        raise HardpointError("world.units: a `radius` needs a `near` position to count from.")
    elif zone:
        candidates = sorted(population.around(Position(zone.x, 0, zone.z), reach(zone)), key=attrgetter("serial"))
    bodies = _matching(list(candidates), filter)
    positions = population.positions(bodies)
    if near:
        bodies, positions = _nearest(bodies, positions, centre, radius)
    if zone:
        inside = [covers(zone, at.x, at.z) for at in positions]
        return list(compress(bodies, inside)), list(compress(positions, inside))
    return bodies, positions


def _matching(bodies: list[Body], filter: UnitFilter) -> list[Body]:
    for field in ("side", "kind", "type", "group"):
        if (wanted := getattr(filter, field)) is not None:
            bodies = [body for body in bodies if getattr(body, field) == wanted]
    return bodies if filter.attribute is None else [body for body in bodies if filter.attribute in body.attributes]


def _nearest(bodies: list[Body], positions: list[Position], centre: Position, radius: float) -> Found:
    """Those within the radius. At the same distance, they are in order of name."""
    x, y, z, hypot = centre.x, centre.y, centre.z, math.hypot
    distances = [hypot(at.x - x, at.y - y, at.z - z) for at in positions]
    order = list(range(len(bodies)))
    if len(set(distances)) < len(distances):  # a sort by pairs would cost every read far more
        order.sort(key=[body.name for body in bodies].__getitem__)
    order.sort(key=distances.__getitem__)
    del order[bisect_right(order, radius, key=distances.__getitem__) :]
    return [bodies[index] for index in order], [positions[index] for index in order]
