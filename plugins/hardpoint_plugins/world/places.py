"""The part of the `world` service that is about the map: the ground, and where things are on it."""

import math

from hardpoint_plugins.world import mgrs
from hardpoint_plugins.world.records import Metres, Point, Position
from hardpoint_plugins.world.state import State


class Places:
    _state: State

    def projection(self) -> str | None:
        """The map's PROJ string, whose northing is x and easting is z; nothing if it lies nowhere on earth."""
        return self._state.projection

    def is_water(self, x: Metres, z: Metres) -> bool:
        """Whether a place is sea or lake, by real coastlines. It needs a projection, and the `dcs` extra."""
        return self._state.water.covers(self._state.projection, x, z)

    def grid(self, place: str | Point) -> str:
        """A unit's or a point's place, to read out: MGRS, or with no projection, metres as "120 north, 45 west"."""
        at = self._place_of(place)
        if self._state.projection and (text := mgrs.mgrs_text(self._state.projection, at.x, at.z)):
            return text
        north, east = round(at.x), round(at.z)
        return f"{abs(north)} {'south' if north < 0 else 'north'}, {abs(east)} {'west' if east < 0 else 'east'}"

    def bearing(self, a: str | Point, b: str | Point) -> float:
        """From `a` to `b`, in degrees clockwise from the map's north. Each is a unit's name or a point."""
        start, end = self._place_of(a), self._place_of(b)
        return math.degrees(math.atan2(end.z - start.z, end.x - start.x)) % 360

    def distance(self, a: str | Point, b: str | Point) -> float:
        """In a straight line, in 3D. Each is a unit's name or a point; a dead unit is where it died."""
        return self._place_of(a).distance_to(self._place_of(b))

    def height(self, x: Metres, z: Metres) -> float:
        """The ground's height above sea level. A live game's is known only where it has been sampled."""
        return self._state.population.terrain.height(x, z)

    def visible(self, a: Point, b: Point) -> bool:
        """Whether the straight line between two points clears the ground."""
        start, end = self.locate(a), self.locate(b)
        return self._state.population.terrain.visible(start.x, start.y, start.z, end.x, end.y, end.z)

    def heights(self, points: tuple[Point, ...]) -> tuple[float, ...]:
        """`height` for many points at once."""
        return tuple(self._state.population.terrain.heights([(point.x, point.z) for point in points]))

    def visible_from(self, a: Point, points: tuple[Point, ...]) -> tuple[bool, ...]:
        """`visible` from one point to each of many."""
        start = self.locate(a)
        rays = [(start.x, start.y, start.z, end.x, end.y, end.z) for end in map(self.locate, points)]
        return tuple(self._state.population.terrain.visible_all(rays))

    def locate(self, point: Point) -> Position:
        """The point with its `y` filled in."""
        return Position(point.x, self.height(point.x, point.z) if point.y is None else point.y, point.z)

    def _place_of(self, end: str | Point) -> Position:
        if not isinstance(end, str):
            return self.locate(end)
        state = self._state
        state.check_known(end)
        if end in state.bodies:
            return state.bodies[end].position(state.population.now)
        remains = state.remains(end)
        return remains.position if remains else self.locate((state.waiting.get(end) or state.seats[end]).position)
