"""Whether an aircraft flies, where its source does not say, and where it took off or landed."""

import math

from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.records import Position
from hardpoint_plugins.world.state import State

DECK_METRES = 300
# The ground is known only roughly, so each limit is far from its opposite: a taxiing aircraft must not flicker.
UP_METRES, DOWN_METRES = 10, 5
FLYING_SPEED, TAXIING_SPEED, FASTEST_LANDING = 30, 20, 100


def seems_in_air(body: Body, position: Position, speed: float) -> bool:
    if body.in_air and speed > FASTEST_LANDING:
        return True
    height, hovers = body.above_ground(position), body.kind == "helicopter"
    if not body.in_air:
        return height > UP_METRES and (hovers or speed > FLYING_SPEED)
    return height > DOWN_METRES and (hovers or speed > TAXIING_SPEED)


def place_of(body: Body, state: State) -> str | None:
    """The ship that it is on, or else the nearest airfield that it is within."""
    at = body.position(state.population.now)
    ships = [
        (at.distance_to(each.position(state.population.now)), each.name)
        for each in state.population.around(at, DECK_METRES)
        if each.kind == "ship"
    ]
    fields = [
        (gap, each.name) for each in state.places if (gap := math.hypot(each.x - at.x, each.z - at.z)) <= each.radius
    ]
    return min(ships or fields)[1] if ships or fields else None
