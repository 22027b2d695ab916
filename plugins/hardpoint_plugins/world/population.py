"""The live units: which square of the map each is in, and when each next needs attention."""

import heapq
import itertools
import math
from collections.abc import Iterable

from hardpoint_plugins.world.body import AT_REST, Body
from hardpoint_plugins.world.records import Position, UnitSpec
from hardpoint_plugins.world.terrain import Terrain

SQUARE_METRES = 1000.0
_ROUNDING = 1e-9
Square = tuple[int, int]


class Population:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.now = 0.0
        self.bodies: dict[str, Body] = {}
        self._serials = itertools.count()
        self._squares: dict[Square, dict[str, Body]] = {}
        self._square_of: dict[str, Square] = {}
        self._due: dict[str, float] = {}
        """When each moving unit reaches its waypoint or leaves its square."""
        self._schedule: list[tuple[float, int, str]] = []

    def change_terrain(self, terrain: Terrain) -> None:
        self.terrain, height = terrain, terrain.height
        for body in self.bodies.values():
            body.height = height

    def add(self, spec: UnitSpec) -> Body:
        self.bodies[spec.name] = body = Body(spec, next(self._serials), self.terrain.height, self.now)
        self.changed_course(body)
        return body

    def remove(self, body: Body) -> None:
        del self.bodies[body.name]
        self._due.pop(body.name, None)
        self._leave_square(body.name)

    def changed_course(self, body: Body) -> None:
        name, velocity, elapsed = body.name, body.velocity, self.now - body.departed
        x, z = body.origin.x + velocity.x * elapsed, body.origin.z + velocity.z * elapsed
        square = (int(x // SQUARE_METRES), int(z // SQUARE_METRES))
        if self._square_of.get(name) != square:
            self._leave_square(name)
            self._square_of[name] = square
            self._squares.setdefault(square, {})[name] = body
        if body.arrives == math.inf and velocity is AT_REST:
            self._due.pop(name, None)
            return
        leaves = self.now + min(_time_to_edge(x, velocity.x), _time_to_edge(z, velocity.z))
        self._due[name] = due = min(body.arrives, max(leaves, self.now + 2 * _ROUNDING))
        heapq.heappush(self._schedule, (due, body.serial, name))
        if len(self._schedule) > 2 * len(self._due) + 100:
            self._schedule[:] = sorted((due, self.bodies[name].serial, name) for name, due in self._due.items())

    def advance(self, now: float) -> None:
        self.now, schedule = now, self._schedule
        while schedule and schedule[0][0] <= now + _ROUNDING:
            due, _, name = heapq.heappop(schedule)
            if self._due.get(name) == due:
                body = self.bodies[name]
                while body.arrives <= now + _ROUNDING:
                    body.arrive()
                self.changed_course(body)

    def around(self, centre: Position, radius: float) -> Iterable[Body]:
        """The units within `radius` on the map, which needs no look at the ground."""
        if radius == math.inf:
            return self.bodies.values()
        now, x, z, hypot = self.now, centre.x, centre.z, math.hypot
        return [
            body
            for body in self._in_squares_near(centre, radius)
            if hypot(
                body.origin.x + body.velocity.x * (now - body.departed) - x,
                body.origin.z + body.velocity.z * (now - body.departed) - z,
            )
            <= radius
        ]

    def _in_squares_near(self, centre: Position, radius: float) -> Iterable[Body]:
        if radius / SQUARE_METRES > math.sqrt(len(self.bodies)):
            return self.bodies.values()
        found: list[Body] = []
        for row in _squares_spanned(centre.x, radius):
            gap = max(0.0, abs((row + 0.5) * SQUARE_METRES - centre.x) - SQUARE_METRES / 2 - 1)
            for column in _squares_spanned(centre.z, math.sqrt(max(0.0, radius * radius - gap * gap))):
                if square := self._squares.get((row, column)):
                    found += square.values()
        return found

    def _leave_square(self, name: str) -> None:
        if square := self._square_of.pop(name, None):
            del self._squares[square][name]
            if not self._squares[square]:
                del self._squares[square]


def _squares_spanned(centre: float, radius: float) -> range:
    """With a metre to spare, for a unit that is just crossing an edge."""
    return range(int((centre - radius - 1) // SQUARE_METRES), int((centre + radius + 1) // SQUARE_METRES) + 1)


def _time_to_edge(position: float, speed: float) -> float:
    within = position % SQUARE_METRES
    return math.inf if speed == 0 else (SQUARE_METRES - within) / speed if speed > 0 else within / -speed
