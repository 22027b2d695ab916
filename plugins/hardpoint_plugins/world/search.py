"""Finds the units that match a filter, for Python's reads and Lua's alike."""

import math
from collections.abc import Iterable
from operator import attrgetter

from hardpoint import HardpointError
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.geometry import metres_outside, reach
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
    if not (near or zone):
        return bodies, positions
    chosen: Iterable[int] = _nearest(bodies, positions, centre, radius) if near else range(len(bodies))
    if zone:
        chosen = [index for index in chosen if metres_outside(zone, positions[index].x, positions[index].z) <= 0]
    return [bodies[index] for index in chosen], [positions[index] for index in chosen]


def _matching(bodies: list[Body], filter: UnitFilter) -> list[Body]:
    for field in ("side", "kind", "type", "group"):
        if (wanted := getattr(filter, field)) is not None:
            bodies = [body for body in bodies if getattr(body, field) == wanted]
    return bodies if filter.attribute is None else [body for body in bodies if filter.attribute in body.attributes]


def _nearest(bodies: list[Body], positions: list[Position], centre: Position, radius: float) -> list[int]:
    """The indexes of those within the radius. At the same distance, they are in order of name."""
    x, y, z, hypot = centre.x, centre.y, centre.z, math.hypot
    distances = [hypot(at.x - x, at.y - y, at.z - z) for at in positions]
    within = [index for index, distance in enumerate(distances) if distance <= radius]
    if len(set(distances)) < len(distances):
        within.sort(key=lambda index: bodies[index].name)
    return sorted(within, key=distances.__getitem__)
